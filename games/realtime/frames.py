"""Decides what each open page gets for an event, in a few queries however many watch.

Every event checks each watcher's right to watch again, so a missed revocation cannot
leak the next post.
"""
import json
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any, Hashable, Iterable, Iterator, Sequence, TypedDict

from django.contrib.auth import get_user_model
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone, translation

from characters.compiled_query import compile_query
from games.access.viewer import TABLE_KEY, Viewer, get_viewers_by_user
from games.access.visibility import get_audience_keys
from games.models.campaigns import Campaign
from games.models.timeline import Item
from games.selectors.timeline.rendering import render_items
from games.selectors.timeline.rows import (
    TimelineRow,
    load_item_rows,
    select_awaited_rolls,
)


class Event(TypedDict, total=False):
    # These pick the watchers. A board is a page outside the campaign's scenes.
    campaign_id: str
    board_id: str
    scene_id: str
    user_id: int
    badge_user_ids: list[int]

    has_unread_notifications: bool
    item_id: str
    former_id: str
    stale_keys: list[str]
    refresh_keys: list[str]
    # For the item's other readers, it is as it was.
    only_keys: list[str]


@dataclass(frozen=True, eq=False)
class Subscriber:
    """An open page, as it was when its socket connected."""

    # None on a page of no campaign, such as the home page.
    viewer: Viewer | None
    # Empty on a board: the GM's dashboard, or a sheet.
    scene_id: str
    language: str
    time_zone: str
    user_id: int | None = None
    session_key: str | None = None
    password_hash: str = ""

    @property
    def keys(self) -> frozenset[str]:
        return self.viewer.keys if self.viewer else frozenset()


# Closes the socket. A page that may still read reconnects, and catches up.
CLOSE = None
# Asks the page to fetch itself again.
REFRESH = json.dumps({"refresh": True})
BADGE_ON = json.dumps({"news": True})
BADGE_OFF = json.dumps({"news": False})
Frames = dict[Subscriber, str | None]


def build_frames(event: Event, watchers: Sequence[Subscriber]) -> Frames:
    stale_keys = event.get("stale_keys", ())
    entitled = [
        w for w in _filter_authorized(watchers) if w.keys.isdisjoint(stale_keys)
    ]
    frames: Frames = dict.fromkeys(set(watchers).difference(entitled), CLOSE)
    if "badge_user_ids" in event:
        return frames | dict.fromkeys(
            entitled, BADGE_ON if event["has_unread_notifications"] else BADGE_OFF
        )
    readers = {w for w in entitled if w.scene_id and "item_id" in event}
    for watcher in entitled:
        is_concerned = not watcher.keys.isdisjoint(event.get("refresh_keys", ()))
        if is_concerned and watcher not in readers:
            frames[watcher] = REFRESH
    if "only_keys" in event:
        readers = {w for w in readers if not w.keys.isdisjoint(event["only_keys"])}
    return frames | (_build_item_frames(event, readers) if readers else {})


@compile_query
def _select_password_hashes(*, user_ids: list[int]) -> QuerySet:
    users = get_user_model().objects.filter(pk__in=user_ids, is_active=True)
    return users.values_list("pk", "password")


@compile_query
def _select_expiries(*, keys: list[str]) -> QuerySet:
    return Session.objects.filter(pk__in=keys).values_list("pk", "expire_date")


@compile_query
def _select_campaigns(*, ids: list[str]) -> QuerySet[Campaign]:
    return Campaign.objects.filter(pk__in=ids)


def _filter_authorized(watchers: Sequence[Subscriber]) -> Iterator[Subscriber]:
    user_ids = list({watcher.user_id for watcher in watchers if watcher.user_id})
    password_hashes = dict(_select_password_hashes(user_ids=user_ids))
    expiries = _select_expiries(
        keys=list({w.session_key for w in watchers if w.user_id})
    )
    session_keys = {key for key, expiry in expiries if expiry > timezone.now()}
    by_campaign = defaultdict(list)
    for watcher in watchers:
        if watcher.user_id and (
            watcher.session_key not in session_keys
            or watcher.password_hash != password_hashes.get(watcher.user_id)
        ):
            continue
        if watcher.viewer:
            by_campaign[watcher.viewer.campaign.pk].append(watcher)
        else:
            yield watcher
    for campaign in _select_campaigns(ids=list(by_campaign)):
        viewers, public = get_viewers_by_user(campaign, user_ids), Viewer(campaign)
        for watcher in by_campaign[campaign.pk]:
            now = viewers[watcher.user_id] if watcher.user_id else public
            if now == watcher.viewer:
                yield watcher


def _build_item_frames(event: Event, watchers: Iterable[Subscriber]) -> Frames:
    item_id = event["item_id"]
    former_keys = (
        get_audience_keys(event["former_id"]) if event["former_id"] else frozenset()
    )
    frames: Frames = {}
    for group in _split_by_visibility(
        watchers, _get_deciding_keys(item_id) | former_keys | {TABLE_KEY}
    ):
        viewer = group[0].viewer
        assert viewer
        if rows := load_item_rows(viewer, item_id):
            frame = {"id": item_id, "html": _render(group[0], viewer, rows[0])}
        elif not viewer.keys.isdisjoint(former_keys):
            frame = {"id": item_id, "html": ""}
        else:
            continue
        frames.update(dict.fromkeys(group, json.dumps(frame, ensure_ascii=False)))
    return frames


@compile_query
def _select_parties(*, item_id: str) -> QuerySet:
    item = Item.objects.filter(pk=item_id)
    return item.values_list("author", "voice", "challenge__opponent")


@compile_query
def _select_granted_keys(*, item_id: str) -> QuerySet:
    item = Item.objects.filter(pk=item_id)
    first, *others = (
        item.values_list(f"{audience}__grants__key", flat=True)
        for audience in (
            "audience",
            "post__revisions__audience",
            "post__revisions__changed_for",
            "post__parts__audience",
        )
    )
    return first.union(*others)


def _get_deciding_keys(item_id: str) -> set[Any]:
    """Every key that bears on whether and how the item shows."""
    return {
        *chain(*_select_parties(item_id=item_id)),
        *(
            character_id
            for _item, character_id, *_ in select_awaited_rolls(item_ids=[item_id])
        ),
        *_select_granted_keys(item_id=item_id),
    }


def _split_by_visibility(
    watchers: Iterable[Subscriber], keys: set[str]
) -> list[list[Subscriber]]:
    groups: dict[Hashable, list[Subscriber]] = defaultdict(list)
    for watcher in watchers:
        look = watcher.language, watcher.time_zone
        groups[watcher.keys & keys, look].append(watcher)
    return list(groups.values())


def _render(watcher: Subscriber, viewer: Viewer, row: TimelineRow) -> str:
    with translation.override(watcher.language), timezone.override(watcher.time_zone):
        return render_items(viewer, [row])
