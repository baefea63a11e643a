"""Saves what a post's text holds: its passages' readers, its pictures and its words."""
import re
from typing import Any, Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.access.viewer import STORY_KEY, TABLE_KEY, Viewer
from games.access.visibility import get_audience_keys, select_visible_pictures
from games.actions.scenes.audiences import create_audience
from games.core.search_text import build_search_text
from games.markup.inline import PICTURE
from games.markup.post_source import PostSource
from games.markup.render import extract_plain_text
from games.models.posts import Part, Post
from games.models.scenes import Audience, AudienceKind, Scene
from games.selectors.posts.recipients import Readers

MAX_PICTURES = 30
_SHOWN = re.compile(f'<img src="{PICTURE.pattern}')


def create_block_audiences(
    scene: Scene, voice: str, readers: Mapping[int, Readers]
) -> dict[int, Audience]:
    """A post's speaker reads all of it."""
    audiences = {
        each: create_audience(
            scene,
            AudienceKind.CHOSEN if each.character_ids else AudienceKind.GM,
            {voice, *each.character_ids},
            label=each.label,
        )
        for each in set(readers.values())
    }
    return {number: audiences[readers[number]] for number in readers}


def get_effective_audience(
    asked: Audience, voice: str, post_source: PostSource, readers: Mapping[int, Readers]
) -> Audience:
    """Those who could read none of a post must not see an empty one."""
    if not post_source.is_all_secret:
        return asked
    keys = {key for each in readers.values() for key in each.character_ids}
    allowed = get_audience_keys(asked.pk)
    if allowed.isdisjoint({STORY_KEY, TABLE_KEY}):
        keys &= allowed
    return create_audience(asked.scene, AudienceKind.PASSAGES, {voice, *keys})


def find_picture_ids(html: str) -> set[Any]:
    return {match[1] for match in _SHOWN.finditer(html)}


def check_pictures(viewer: Viewer, post_source: PostSource) -> None:
    """Showing a picture opens it to the readers, so its writer must have it."""
    shown = find_picture_ids("".join(post_source.part_html.values()))
    if len(shown) > MAX_PICTURES:
        message = _("A post takes at most %(limit)d pictures.")
        raise ValidationError(message, params={"limit": MAX_PICTURES})
    if shown and select_visible_pictures(viewer).filter(pk__in=shown).count() < len(
        shown
    ):
        raise ValidationError(_("One of the pictures is not here. Upload it again."))


def save_parts(
    post: Post,
    post_source: PostSource,
    audiences: Mapping[int, Audience],
    open_part: Part | None = None,
) -> None:
    """An edit keeps the open text's row, and so its place among search results."""
    campaign_id = post.item.scene.campaign_id
    for number, html in post_source.part_html.items():
        is_reused = open_part is not None and not number
        part = open_part if open_part and is_reused else Part(post=post, number=number)
        if number:
            part.audience = audiences[number]
            part.names = post_source.passages[number].names or ""
        part.words = build_search_text(campaign_id, extract_plain_text(html))
        part.save()
        if (shown := find_picture_ids(html)) or is_reused:
            part.pictures.set(shown)


def build_post_fields(post_source: PostSource) -> dict[str, Any]:
    html, notes_html = post_source.html({})
    return {
        "text": post_source.text,
        "notes": post_source.notes,
        "html": html,
        "notes_html": notes_html,
        "word_count": len(extract_plain_text(html).split()),
        "has_passages": bool(post_source.passages),
        "rolls": post_source.rolls,
    }
