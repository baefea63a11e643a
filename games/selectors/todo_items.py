"""Where it is someone's turn, across all their campaigns."""
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any, Iterable, Iterator

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.access.visibility import (
    select_visible_pending_actions,
    select_visible_scenes,
)
from games.models.campaigns import Campaign
from games.models.members import Membership
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.reading import Bookmark
from games.selectors.reading import select_unread_items

_URGENCY = [PendingActionKind.ROLL, PendingActionKind.TURN, PendingActionKind.POST]


@dataclass(frozen=True)
class TodoItem:
    campaign: Campaign
    # A pending action's kind, "dashboard" for all that waits for a GM, or "unread".
    kind: str
    scene_id: str = ""
    title: str = ""
    character_name: str = ""
    item_id: str | None = None
    # When it is due or, if it is only unread, since when.
    moment: datetime | None = None


def _select_own_pending_actions(viewer: Viewer) -> QuerySet[PendingAction]:
    own = Q(character__in=viewer.character_ids)
    if viewer.is_gm:
        own |= Q(character=None) | Q(character__campaign_character__player=None)
    return select_visible_pending_actions(viewer).filter(own)


def _iter_pending_items(viewers: dict[str, Viewer]) -> Iterator[TodoItem]:
    playing = [viewer for viewer in viewers.values() if not viewer.campaign.paused_at]
    pending_actions = reduce(
        or_, map(_select_own_pending_actions, playing), PendingAction.objects.none()
    )
    tasks: dict[Any, TodoItem] = {}
    rows: Iterable[Any] = pending_actions.order_by("since").values_list(
        "scene__campaign",
        "character",
        "kind",
        "scene",
        "scene__title",
        "character__name",
        "item",
        "due_at",
    )
    for campaign_id, character_id, *pending_action in rows:
        viewer = viewers[campaign_id]
        if character_id not in viewer.character_ids:
            tasks[campaign_id] = TodoItem(viewer.campaign, "dashboard")
            continue
        task = TodoItem(viewer.campaign, *pending_action)
        subject = task.scene_id if task.kind == PendingActionKind.POST else task.item_id
        tasks.setdefault((character_id, task.kind, subject or task.scene_id), task)
    order = [*_URGENCY, "dashboard"]
    yield from sorted(tasks.values(), key=lambda task: order.index(task.kind))


@compile_query
def _select_first_unread(viewer: Viewer) -> QuerySet:
    bookmarks = Bookmark.objects.filter(scene=OuterRef("pk"), member=viewer.member_id)
    first = select_unread_items(viewer, OuterRef("pk"), OuterRef("read_to"))
    last = first.order_by("-position").values("created_at")[:1]
    joined_at = Membership.objects.filter(pk=viewer.member_id).values("joined_at")
    scenes = (
        select_visible_scenes(viewer)
        .alias(read_to=Coalesce(Subquery(bookmarks.values("position")), 0))
        .alias(last_unread_at=Subquery(last))
        # A newcomer is not sent through every scene that ended before they came.
        .filter(
            Q(is_closed=False)
            | Q(read_to__gt=0)
            | Q(last_unread_at__gte=Subquery(joined_at))
        )
        .annotate(since=Subquery(first.values("created_at")[:1]))
    )
    return scenes.values_list("pk", "title", "since")


def _iter_unread_items(viewer: Viewer) -> Iterator[TodoItem]:
    for scene_id, title, since in _select_first_unread(viewer):
        if since:
            yield TodoItem(
                viewer.campaign, "unread", str(scene_id), title, moment=since
            )


def get_todo_items(viewers: list[Viewer]) -> list[TodoItem]:
    cued = list(_iter_pending_items({viewer.campaign.pk: viewer for viewer in viewers}))
    owed = {task.scene_id for task in cued if task.kind == PendingActionKind.POST}
    unread = [
        task
        for viewer in viewers
        for task in _iter_unread_items(viewer)
        if task.scene_id not in owed
    ]
    return cued + sorted(unread, key=lambda task: task.moment or 0)
