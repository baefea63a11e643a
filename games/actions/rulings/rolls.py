"""The GM's word on a roll. Each is a card of its own: the roll stays as it fell."""
import json
from dataclasses import replace

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from characters.models import Cause
from games.access.permissions import require_gm
from games.access.scene_context import SceneContext
from games.access.viewer import GM_KEY, Viewer
from games.actions.dice.cards import create_log_card
from games.actions.dice.rolls import require_withdraw_permission
from games.actions.effects.recording import record_effects
from games.actions.effects.reverting import require_no_conflicts
from games.actions.locking import lock_and_reload
from games.actions.pending_actions.lifecycle import resolve_pending_actions
from games.actions.posts.creating import attach_post, parse_prepared_text
from games.actions.rulings.overruling import (
    OverrulingPlan,
    apply_overruling,
    get_grade,
    plan_overruling,
)
from games.actions.rulings.standing_successes import (
    create_standing_success,
    delete_standing_successes,
)
from games.actions.sheets.versions import change_sheet
from games.actions.timeline import add_item, find_duplicate_item
from games.models.dice import MAX_WITHDRAWAL_REASON, Roll
from games.models.effects import CardEffects
from games.models.pending_actions import PendingActionKind
from games.models.rulings import StandingSuccess
from games.models.timeline import Item
from games.realtime import events
from games.selectors.sheets.loading import load_sheet
from rules.explanation import RollReport
from rules.grades import Grade
from rules.text import Message

_JUDGED_KINDS = ("roll", "check", "action")


def require_overrulable(viewer: Viewer, entry: dict) -> None:
    require_gm(viewer)
    if entry["kind"] not in _JUDGED_KINDS and "call" not in entry:
        raise PermissionDenied(_("This card has no outcome to rule on."))


def _describe_new_outcome(
    scene_context: SceneContext, roll: Roll, plan: OverrulingPlan, report: RollReport
) -> RollReport:
    """Anyone sees the target's new state, while its numbers may be a secret."""
    if not (plan.target and plan.report.outcome):
        return report
    outcome = Message("{name}: {what}", name=plan.target.name, what=plan.report.outcome)
    details = RollReport("", notes=plan.report.notes)
    if scene_context.has_hidden_stats_for(
        roll.item.voice
    ) or scene_context.has_hidden_stats_for(plan.target.pk):
        details = details.hide_notes()
    return replace(report, notes=(*report.notes, outcome)).concatenate(details)


def overrule_roll(
    viewer: Viewer,
    roll: Roll,
    *,
    grade: Grade | None = None,
    reason: str = "",
    stands: bool = False,
    is_confirmed: bool = False,
    submission: str | None = None,
) -> Item:
    """Give it another grade, and its effects, or else a cost or a remark."""
    with lock_and_reload(viewer, roll) as viewer:
        if first := find_duplicate_item(viewer, submission):
            return first
        item = roll.item
        seq = roll.entry.seq
        scene_context = SceneContext(viewer, roll.item.scene)
        require_overrulable(viewer, json.loads(roll.entry.body))
        require_withdraw_permission(viewer, roll)
        before = get_grade(roll)
        after = grade or before
        plan = (
            plan_overruling(viewer, roll, grade) if grade and grade != before else None
        )
        if not (reason or stands and not plan):
            raise ValidationError(_("Give the reason, or the cost."))
        report = RollReport(Message("Ruling on entry {seq}", seq=seq), nuance=after)
        if after:
            report = replace(report, outcome=after.label, success=after.is_success)
        if plan:
            require_no_conflicts(plan.reversal, is_confirmed=is_confirmed)
            if before and before.plain != plan.grade.plain:
                delete_standing_successes(roll)
            report = replace(report, title=Message("Entry {seq} is overruled", seq=seq))
            report = _describe_new_outcome(scene_context, roll, plan, report)
        elif after == Grade.PARTIAL and reason:
            report = replace(report, title=Message("The cost of entry {seq}", seq=seq))
        if stands:
            create_standing_success(roll, after)
            note = Message("The success stands until the situation changes.")
            report = replace(report, notes=(*report.notes, note))
        card = create_log_card(
            scene_context,
            report,
            address=item.audience,
            reason=reason,
            entry=seq,
            overrules=bool(plan),
            submission=submission,
        )
        resolve_pending_actions(
            item.pending_actions.filter(kind=PendingActionKind.RULING)
        )
        if plan:
            apply_overruling(scene_context, roll, plan, reason[:MAX_WITHDRAWAL_REASON])
            Roll.objects.filter(pk=roll.pk).update(overruled_as=plan.grade.value)
            events.publish_item_changed(item)
        return card


def end_standing_success(viewer: Viewer, item: Item) -> None:
    with lock_and_reload(viewer, item) as viewer:
        require_gm(viewer)
        deleted, _kinds = StandingSuccess.objects.filter(roll=item).delete()
        if deleted:
            seq = item.roll.entry.seq
            report = RollReport(
                Message(
                    "The situation has changed: entry {seq} no longer stands", seq=seq
                )
            )
            create_log_card(
                SceneContext(viewer, item.scene),
                report,
                address=item.audience,
                entry=seq,
            )


def require_hint_request(viewer: Viewer, item: Item) -> None:
    require_gm(viewer)
    if not item.pending_actions.filter(kind=PendingActionKind.HINT).exists():
        raise PermissionDenied(_("No hint is waiting here."))


def grant_hint(viewer: Viewer, item: Item, text: str) -> Item:
    """The hint is a whisper, and its price is paid only now."""
    content = parse_prepared_text(text)
    with lock_and_reload(viewer, item) as viewer:
        require_hint_request(viewer, item)
        scene_context = SceneContext(viewer, item.scene)
        sheet = load_sheet(viewer, item.voice)
        cost = sheet.character.get_hint_cost()
        resolve_pending_actions(item.pending_actions.all())
        report = RollReport(
            Message("A hint for {name}", name=str(item.character)),
            notes=(Message("An action point was spent."),),
        )
        card = create_log_card(
            scene_context, report, address=item.audience, entry=item.roll.entry.seq
        )
        with record_effects(scene_context.scene, CardEffects(item=card)):
            change_sheet(viewer, sheet, cost, Cause.RULING)
            whisper = add_item(
                scene_context,
                voice=GM_KEY,
                address=scene_context.build_private_address(item.voice),
            )
            attach_post(whisper, content)
    return whisper
