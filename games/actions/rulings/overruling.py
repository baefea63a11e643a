"""Replaces the effects of a roll's outcome with those of another. It draws no die."""
import json
from dataclasses import dataclass, field, replace

from characters.models import Cause, Character
from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.actions.effects.planning import ReversalPlan, SheetReversal, plan_reversal
from games.actions.effects.recording import get_consequences, record_effects
from games.actions.effects.reverting import apply_reversal
from games.actions.effects.tracker import read_tracker
from games.actions.fights.turns import advance_turn, set_phase
from games.actions.roll_requests.death_saves import handle_damage, reuse_saves
from games.actions.roll_requests.narration import post_prepared_outcome
from games.actions.sheets.versions import change_sheet
from games.models.dice import Roll
from games.models.effects import CardEffects
from games.models.fights import Combatant, Phase
from games.models.roll_requests import Call
from games.realtime.events import publish_tracker_changed
from games.selectors.fights.turn_order import get_turn_order
from games.selectors.sheets.loading import load_sheet
from rules.consequences import Consequence, get_consequence
from rules.explanation import RollReport
from rules.grades import Grade
from rules.sheet_rules import Changes
from rules.text import DisplayText, Message


@dataclass
class OverrulingPlan:
    grade: Grade
    reversal: ReversalPlan = field(default_factory=ReversalPlan)
    # Whether the sheets and the fight are taken back to before the outcome.
    replaces_outcome: bool = False
    # The request whose prepared text for `grade` is posted.
    narrated_call: Call | None = None
    consequence: Consequence | None = None
    target: Character | None = None
    changes: Changes = field(default_factory=dict)
    report: RollReport = RollReport("")

    def describe_changes(self) -> list[DisplayText]:
        sheets = dict(self.reversal.sheets)
        if self.target:
            target = sheets[self.target.pk]
            sheets[self.target.pk] = replace(
                target, changes=target.changes | self.changes
            )
        lines = replace(
            self.reversal, sheets=sheets, tracker_changes=[]
        ).describe_changes()
        if self.narrated_call and self.grade.choose(self.narrated_call.outcomes):
            lines.append(Message("The text prepared for it is posted."))
        return [*self.report.notes, *lines]


def get_grade(roll: Roll) -> Grade | None:
    name = roll.overruled_as or json.loads(roll.entry.body).get("grade")
    return Grade(name) if name else None


def _find_call(roll: Roll) -> Call | None:
    entry = json.loads(roll.entry.body)
    if "call" not in entry:
        return None
    return Call.objects.filter(
        item__roll__entry__campaign=roll.entry.campaign_id,
        item__roll__entry__seq=entry["entry"],
    ).first()


def _plan_consequence(plan: OverrulingPlan, viewer: Viewer, voice: str) -> None:
    """Raises Refusal if the sheet, once reverted, does not allow the consequence."""
    key = plan.consequence and (plan.consequence.character_id or voice)
    if not (plan.consequence and key) or key in plan.reversal.blocked_character_ids:
        return
    plan.target = Character.objects.get(pk=key)
    reversal = plan.reversal.sheets.setdefault(
        key, SheetReversal(plan.target.name, load_sheet(viewer, key))
    )
    plan.changes, plan.report = reversal.result.character.apply_consequence(
        plan.consequence
    )


def plan_overruling(viewer: Viewer, roll: Roll, grade: Grade) -> OverrulingPlan:
    plan, before, call = OverrulingPlan(grade), get_grade(roll), _find_call(roll)
    if call and (
        not before or before.choose(call.outcomes) != grade.choose(call.outcomes)
    ):
        plan.narrated_call = call
    if not (effects := CardEffects.objects.filter(pk=roll.pk).first()):
        return plan
    consequences = get_consequences(effects)
    plan.consequence = get_consequence(consequences, grade)
    plan.replaces_outcome = plan.consequence != get_consequence(consequences, before)
    reversal = plan_reversal(viewer, effects, is_outcome_only=True)
    narration = [item for item in reversal.follow_ups if hasattr(item, "post")]
    if plan.replaces_outcome:
        plan.reversal = reversal
        reversal.follow_ups = [
            item for item in reversal.follow_ups if hasattr(item, "roll")
        ]
        _plan_consequence(plan, viewer, roll.item.voice)
    if plan.narrated_call:
        plan.reversal.follow_ups += narration
    return plan


def _replay_turn(
    scene_context: SceneContext, effects: CardEffects, plan: OverrulingPlan
) -> None:
    """Spend again the actions and the turn that restoring the tracker gave back."""
    for place in get_turn_order(scene_context):
        combatant, key = place.combatant, place.combatant.character_id
        if key not in effects.memories:
            continue
        combatant.memory = effects.memories[key]
        is_actor = key == effects.item.voice
        if is_actor and plan.consequence:
            combatant.memory = place.fighter.get_memory_after(plan.consequence)
        Combatant.objects.filter(pk=combatant.pk).update(memory=combatant.memory)
        if is_actor and effects.ends_turn:
            set_phase(scene_context, combatant.fight, combatant, Phase.DONE)
    publish_tracker_changed(scene_context)


def _replace_outcome(
    scene_context: SceneContext, effects: CardEffects, plan: OverrulingPlan
) -> None:
    if plan.reversal.restores_tracker:
        _replay_turn(scene_context, effects, plan)
    if plan.target:
        before = load_sheet(scene_context.viewer, plan.target.pk)
        after = change_sheet(scene_context.viewer, before, plan.changes, Cause.RULING)
        handle_damage(scene_context.scene, before, after, effects.item.audience)
    advance_turn(scene_context.scene)


def apply_overruling(
    scene_context: SceneContext, roll: Roll, plan: OverrulingPlan, reason: str
) -> None:
    """The new effects are recorded on `roll`'s card, so withdrawing it reverts them."""
    effects = CardEffects.objects.filter(pk=roll.pk).first()
    if effects is None:
        if plan.narrated_call:
            post_prepared_outcome(plan.narrated_call, roll.item, plan.grade)
        return
    with record_effects(scene_context.scene, effects), reuse_saves(
        effects.follow_up_ids
    ):
        apply_reversal(scene_context, effects, plan.reversal, reason)
        if plan.replaces_outcome:
            _replace_outcome(scene_context, effects, plan)
        if plan.reversal.restores_tracker:
            effects.tracker_after = read_tracker(scene_context.scene.pk)
        if plan.narrated_call:
            post_prepared_outcome(plan.narrated_call, roll.item, plan.grade)
