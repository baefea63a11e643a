"""Carries out a `ReversalPlan`. It draws no die. Call under the campaign's lock."""
from django.db.models import F
from django.utils.translation import gettext as _

from characters.models import Cause
from games.access.scene_context import SceneContext
from games.actions.dice.rolls import mark_withdrawn
from games.actions.effects.planning import ReversalPlan
from games.actions.effects.tracker import get_changed_ids
from games.actions.fights.turns import set_phase
from games.actions.notifications.lifecycle import notify
from games.actions.posts.deleting import soft_delete_post
from games.actions.sheets.versions import change_sheet
from games.core.confirmation import require_confirmation
from games.models.effects import CardEffects
from games.models.fights import Fight
from games.models.notifications import NoticeKind
from games.models.pending_actions import PendingActionKind
from games.models.posts import Deleter
from games.realtime import events
from games.realtime.events import publish_tracker_changed
from rules.text import format_message


def require_no_conflicts(plan: ReversalPlan, *, is_confirmed: bool) -> None:
    if plan.conflicts:
        advice = _("Undo that first, or go ahead and leave it as it is.")
        warning = " ".join(
            [*(format_message(each, _) for each in plan.conflicts), advice]
        )
        require_confirmation(warning, is_confirmed=is_confirmed)


def _restore_tracker(scene_context: SceneContext, effects: CardEffects) -> None:
    before, fight = effects.tracker_before, Fight.objects.get(scene=scene_context.scene)
    fight.round = before["round"]
    fight.save(update_fields=["round"])
    changed_ids = get_changed_ids(before, effects.tracker_after)
    for combatant in fight.combatants.filter(pk__in=changed_ids):
        state = before["combatants"][combatant.pk]
        # The step only grows, so that a button drawn earlier still does nothing.
        fight.combatants.filter(pk=combatant.pk).update(**state, step=F("step") + 1)
        if combatant.phase != state["phase"]:
            set_phase(scene_context, fight, combatant, state["phase"])
    publish_tracker_changed(
        scene_context,
        is_hidden=not fight.combatants.filter(
            pk__in=changed_ids, is_hidden=False
        ).exists(),
    )


def apply_reversal(
    scene_context: SceneContext, effects: CardEffects, plan: ReversalPlan, reason: str
) -> None:
    viewer = scene_context.viewer
    for reversal in plan.sheets.values():
        change_sheet(viewer, reversal.current, reversal.changes, Cause.REVERT)
    if plan.restores_tracker:
        _restore_tracker(scene_context, effects)
    for item in plan.follow_ups:
        if hasattr(item, "roll"):
            mark_withdrawn(viewer, item.roll, reason=reason)
        else:
            soft_delete_post(item.post, by=Deleter.GM)
    for request, character_id, _name in plan.reopened_requests:
        # With no deadline, or the server would roll again.
        request.pending_actions.get_or_create(
            scene=request.scene, kind=PendingActionKind.ROLL, character_id=character_id
        )
        notify(viewer.campaign, NoticeKind.ROLL, [character_id], item=request)
        events.publish_item_changed(request)
