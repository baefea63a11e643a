from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Min, QuerySet
from django.utils import timezone

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.access.visibility import select_visible_pending_actions
from games.models.notifications import Notice, NoticeKind
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.scenes import Scene
from games.selectors.timeline.rows import TimelineRow, load_item_rows

MAX_WAITING_ROLLS = 30


class PendingReply(NamedTuple):
    character_id: str
    name: str
    due_at: datetime


@compile_query
def _select_pending_replies(viewer: Viewer, *, scene_id: str) -> QuerySet:
    pending_actions = select_visible_pending_actions(viewer).filter(
        scene=scene_id, kind=PendingActionKind.POST, character__in=viewer.character_ids
    )
    debts = pending_actions.values_list("character", "character__name").annotate(
        Min("due_at")
    )
    return debts.order_by("character__name")


def get_pending_replies(viewer: Viewer, scene: Scene) -> list[PendingReply]:
    """By the viewer's own characters."""
    debts = (
        _select_pending_replies(viewer, scene_id=scene.pk)
        if viewer.character_ids
        else []
    )
    return [PendingReply._make(debt) for debt in debts]


@compile_query
def _select_waiting_roll_ids(*, scene_id: str) -> QuerySet:
    pending_actions = PendingAction.objects.filter(
        scene=scene_id, kind=PendingActionKind.RULING
    )
    return pending_actions.order_by("since").values_list("item", flat=True)


def get_waiting_rolls(viewer: Viewer, scene: Scene) -> list[TimelineRow]:
    """For a GM, the oldest rolls of `scene` that wait for narration."""
    item_ids = _select_waiting_roll_ids(scene_id=scene.pk) if viewer.is_gm else []
    rows = load_item_rows(viewer, *item_ids[:MAX_WAITING_ROLLS]) if item_ids else []
    return sorted(rows, key=lambda row: row.position)


REMINDER_COOLDOWN = timedelta(hours=6)


def select_recent_reminders(viewer: Viewer) -> QuerySet[Notice]:
    return Notice.objects.filter(
        scene__campaign=viewer.campaign,
        kind=NoticeKind.NUDGE,
        created_at__gt=timezone.now() - REMINDER_COOLDOWN,
    )
