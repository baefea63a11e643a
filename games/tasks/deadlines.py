"""What happens when nobody acts in time.

A deadline is a row, and firing it deletes the row in the same transaction. So it
survives a restart, and fires once however many processes sweep.
"""
import logging
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from games.access.scene_context import get_system_context
from games.actions.dice.cards import create_log_card
from games.actions.fights.management import pass_late_turn
from games.actions.locking import lock_campaign
from games.actions.pending_actions.lifecycle import (
    create_gm_action,
    resolve_pending_actions,
)
from games.actions.roll_requests.answering import roll_for_request
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.timeline import PerformedBy
from rules.explanation import RollReport
from rules.text import Message, RuleError

logger = logging.getLogger(__name__)


def _select_overdue() -> QuerySet[PendingAction]:
    return PendingAction.objects.filter(
        kind__in=(PendingActionKind.ROLL, PendingActionKind.TURN),
        due_at__lte=timezone.now(),
        scene__campaign__paused_at=None,
    )


def process_deadlines() -> None:
    for pending_action in (
        _select_overdue().select_related("scene__campaign").order_by("due_at")
    ):
        # Http404: the campaign was deleted during the sweep.
        with suppress(Http404), lock_campaign(pending_action.scene.campaign):
            # Again, now that no player can get in between.
            if (
                current_pending_action := _select_overdue()
                .filter(pk=pending_action.pk)
                .first()
            ):
                _process_deadline(current_pending_action)


def _process_deadline(pending_action: PendingAction) -> None:
    try:
        with transaction.atomic():
            (
                _roll_late
                if pending_action.kind == PendingActionKind.ROLL
                else pass_late_turn
            )(pending_action)
    except Exception:
        logger.exception("A deadline could not be applied, and is left to the GM")
        PendingAction.objects.filter(pk=pending_action.pk).update(due_at=None)


def _roll_late(pending_action: PendingAction) -> None:
    assert pending_action.item and pending_action.character_id
    scene_context = get_system_context(pending_action.scene, PerformedBy.DEADLINE)
    try:
        roll_for_request(
            scene_context, pending_action.item.call, pending_action.character_id, {}
        )
    except RuleError as refusal:
        report = RollReport(Message("Cannot make the roll"), notes=(refusal.reason,))
        card = create_log_card(
            scene_context,
            report,
            voice=pending_action.character_id,
            address=pending_action.item.audience,
        )
        create_gm_action(card, PendingActionKind.RULING)
        resolve_pending_actions(PendingAction.objects.filter(pk=pending_action.pk))
