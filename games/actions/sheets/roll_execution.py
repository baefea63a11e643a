"""An attempt from a sheet, from its dice to what the GM owes for it."""
from dataclasses import replace
from typing import Any, Callable

from characters.models import Cause
from characters.sheets import Sheet
from games.access.scene_context import SceneContext
from games.actions.dice.cards import record_report
from games.actions.effects.recording import record_effects, set_consequences
from games.actions.pending_actions.lifecycle import create_gm_action
from games.actions.sheets.versions import change_sheet
from games.models.effects import CardEffects
from games.models.pending_actions import PendingActionKind
from games.models.scenes import AudienceKind
from games.models.timeline import Item
from games.selectors.sheets.roll_selection import RollSelection
from rules.dice.roller import DiceSource
from rules.explanation import RollReport
from rules.grades import Grade
from rules.redaction import RedactedContest
from rules.sheet_rules import HIDDEN, Attempt
from rules.text import Message, RuleError


def execute_sheet_roll(
    scene_context: SceneContext,
    item: Item,
    sheet: Sheet,
    panel: RollSelection,
    attempt: Attempt,
    *,
    answered_call_id: str | None = None,
    then: Callable[[RollReport], None] = lambda report: None,
    **facts: Any,
) -> None:
    """Roll an attempt on an item's card, and pay for it."""
    has_hidden_stats = scene_context.has_hidden_stats_for(sheet.character_id)
    is_blind = (
        item.audience.kind == AudienceKind.BLIND and item.voice in scene_context.present
    )
    if is_blind and panel.key == sheet.character.get_death_save_key():
        raise RuleError(Message("A save against death cannot be blind."))

    hides_target = bool(panel.imposed.get(HIDDEN))
    effects = CardEffects(item=item, cost_paths=list(attempt.cost))
    if answered_call_id:
        effects.resolved_requests.append([answered_call_id, item.voice])

    def play(draw: DiceSource) -> RollReport:
        result = attempt.test.roll(draw)
        report, changes = result.report, attempt.get_changes(result)
        if is_blind and changes != attempt.cost:
            # Its player would read the result there.
            note = Message("The roll is blind, so the sheet waits for the GM's ruling.")
            report, changes = replace(report, notes=(*report.notes, note)), attempt.cost
        if not is_blind:
            set_consequences(effects, attempt.get_consequences(result))
        change_sheet(scene_context.viewer, sheet, changes, Cause.ROLL)
        if isinstance(attempt.test, RedactedContest):
            return report
        return report.redact_stats(terms=has_hidden_stats, target=hides_target)

    def follow_up(report: RollReport) -> None:
        if not scene_context.viewer.is_gm or item.stand_in:
            _request_ruling(item, attempt, report)
        then(report)

    facts |= build_declaration(panel, has_hidden_stats)
    with record_effects(scene_context.scene, effects):
        record_report(item, play, then=follow_up, **facts)


def build_declaration(panel: RollSelection, has_hidden_stats: bool) -> dict[str, Any]:
    declared = {"declared": panel.list_declared()}
    return {
        "pick": panel.key,
        **({"hidden": declared} if has_hidden_stats else declared),
    }


def _request_ruling(item: Item, attempt: Attempt, report: RollReport) -> None:
    is_unjudged = report.steps and not report.outcome
    if attempt.asks_for and report.success is not False:
        create_gm_action(item, PendingActionKind(attempt.asks_for))
    elif is_unjudged or report.grade == Grade.PARTIAL:
        create_gm_action(item, PendingActionKind.RULING)
