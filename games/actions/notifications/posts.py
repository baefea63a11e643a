"""Who is told of a post: its readers by mail, and those whom it mentions."""
import re
from typing import Collection, Mapping

from django.conf import settings

from games.access.viewer import GM_KEY, Viewer
from games.access.visibility import get_audience_keys
from games.actions.notifications.lifecycle import notify
from games.markup.post_source import PostSource
from games.markup.render import extract_plain_text, strip_element
from games.models.campaigns import Campaign
from games.models.notifications import NoticeKind
from games.models.scenes import Audience
from games.models.timeline import Item
from rules.text import normalize_name

_MENTION = re.compile(r"(?<![\w.])@(?=(\w[^@\n]{0,80}))")


def _get_handles(campaign: Campaign) -> dict[str, set[str]]:
    """Keys by what calls them: a whole name, a character's first word, or `dj`."""
    party = campaign.campaign_characters.filter(is_npc=False, is_retired=False)
    characters = list(party.values_list("pk", "character__name"))
    members = campaign.memberships.filter_current().values_list("pk", "name")
    firsts = [(key, name.split()[0]) for key, name in characters]
    handles: dict[str, set[str]] = {"dj": {GM_KEY}, "gm": {GM_KEY}}
    for key, name in (*characters, *members, *firsts):
        handles.setdefault(normalize_name(name), set()).add(str(key))
    return handles


def _find_mentioned(html: str, handles: Mapping[str, set[str]]) -> set[str]:
    longest_first = sorted(handles, key=len, reverse=True)
    names = re.compile(rf"({'|'.join(map(re.escape, longest_first))})(?!\w)")
    text = extract_plain_text(strip_element("blockquote", html))
    found = (
        names.match(normalize_name(after)) for after in set(_MENTION.findall(text))
    )
    return {key for match in found if match for key in handles[match[1]]}


def _notify_mentioned(
    item: Item,
    writer_id: str,
    post_source: PostSource,
    audiences: Mapping[int, Audience],
    *among: Collection[str],
) -> None:
    parts = {
        number: html
        for number, html in post_source.part_html.items()
        if "@" in html and not (number and number in post_source.quoted_passage_numbers)
    }
    if not parts:
        return
    campaign, readers = item.scene.campaign, get_audience_keys(item.audience_id)
    handles = _get_handles(campaign)
    for number, html in parts.items():
        told = item.notices.filter(kind=NoticeKind.MENTION).values_list(
            "member", flat=True
        )
        part_readers = get_audience_keys(audiences[number].pk) if number else readers
        notify(
            campaign,
            NoticeKind.MENTION,
            _find_mentioned(html, handles),
            among=[readers, part_readers, *among],
            but=[writer_id, *map(str, told)],
            item=item,
        )


def notify_post_created(
    item: Item, post_source: PostSource, audiences: Mapping[int, Audience]
) -> None:
    _notify_mentioned(item, item.author_id, post_source, audiences)
    if settings.SENDS_MAIL:
        keys, campaign = get_audience_keys(item.audience_id), item.scene.campaign
        notify(campaign, NoticeKind.POST, keys, but=[item.author_id], item=item)


def notify_post_edited(
    viewer: Viewer,
    item: Item,
    post_source: PostSource,
    audiences: Mapping[int, Audience],
    *,
    noticing: Collection[str],
    is_worth_rereading: bool,
) -> None:
    """Only those who hold a key in `noticing` can tell that there was an edit."""
    _notify_mentioned(item, viewer.member_id, post_source, audiences, noticing)
    if is_worth_rereading:
        notify(
            viewer.campaign,
            NoticeKind.REREAD,
            noticing,
            among=[get_audience_keys(item.audience_id)],
            but=[viewer.member_id],
            item=item,
        )
