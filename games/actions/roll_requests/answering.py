from dataclasses import replace

from django.utils.translation import gettext as _

from characters.models import Cause
from characters.sheets import Sheet
from games.access.permissions import require_gm
from games.access.scene_context import SceneContext, require_speaker
from games.actions.dice.cards import create_log_card
from games.actions.effects.recording import record_effects, set_consequences
from games.actions.locking import lock_and_reload
from games.actions.pending_actions.lifecycle import (
    create_gm_action,
    resolve_pending_actions,
)
from games.actions.roll_requests.death_saves import request_death_saves
from games.actions.roll_requests.narration import post_prepared_outcome
from games.actions.sheets.roll_execution import execute_sheet_roll
from games.actions.sheets.versions import change_sheet
from games.actions.timeline import add_item
from games.core.confirmation import require_confirmation
from games.models.effects import CardEffects
from games.models.pending_actions import PendingActionKind
from games.models.roll_requests import Call
from games.selectors.roll_requests import build_roller_panel, find_called_key
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_selection import FormData
from rules.consequences import Consequences
from rules.explanation import RollReport
from rules.grades import Grade
from rules.sheet_rules import Changes
from rules.text import DisplayText, Message, RuleError


def _take_pending_action(
    scene_context: SceneContext, call: Call, character_id: str
) -> Sheet | None:
    """None if the roll was made or cancelled already, as after a second click."""
    require_speaker(scene_context, character_id)
    pending_action = call.item.pending_actions.filter(
        kind=PendingActionKind.ROLL, character=character_id
    )
    if not pending_action.exists():
        return None
    resolve_pending_actions(pending_action)
    return load_sheet(scene_context.viewer, character_id)


def roll_for_request(
    scene_context: SceneContext,
    call: Call,
    character_id: str,
    typed: FormData,
    nonce: str = "",
) -> None:
    with lock_and_reload(scene_context.viewer, scene_context.scene, call) as viewer:
        scene_context = replace(scene_context, viewer=viewer)
        if sheet := _take_pending_action(scene_context, call, character_id):
            _roll_answer(scene_context, call, sheet, typed, nonce)


def _roll_answer(
    scene_context: SceneContext, call: Call, sheet: Sheet, typed: FormData, nonce: str
) -> None:
    character_id = sheet.character_id
    panel = build_roller_panel(scene_context, call, sheet, typed)
    attempt = panel.attempt()
    item = add_item(scene_context, voice=character_id, address=call.item.audience)
    is_death_save = call.pick == sheet.character.get_death_save_key()

    def apply_result(report: RollReport) -> None:
        is_told = post_prepared_outcome(call, item, report.grade)
        # The text for a plain success does not say what a partial one costs.
        lacks_cost = (
            report.grade == Grade.PARTIAL and Grade.PARTIAL.value not in call.outcomes
        )
        if is_told and not lacks_cost:
            item.pending_actions.all().delete()
        elif not is_death_save:
            create_gm_action(item, PendingActionKind.RULING)
        request_death_saves(
            scene_context.scene, character_id, call.repeats, item.audience
        )

    execute_sheet_roll(
        scene_context,
        item,
        sheet,
        panel,
        attempt,
        answered_call_id=call.pk,
        then=apply_result,
        kind="check",
        nonce=nonce,
        **call.get_facts(),
    )


def _resolve_without_dice(
    scene_context: SceneContext, call: Call, sheet: Sheet, succeeds: bool
) -> tuple[Changes, tuple[DisplayText, ...], Consequences]:
    """Return the roll's changes to the sheet, its notes and its consequences."""
    try:
        attempt = build_roller_panel(scene_context, call, sheet, {}).attempt()
    except RuleError:
        # A roll that the character can no longer make can still be settled.
        return {}, (), {}
    if not attempt.resolve:
        return {}, (), {}
    result = attempt.resolve(succeeds)
    notes = result.report.outcome, *result.report.notes
    return attempt.get_changes(result), notes, attempt.get_consequences(result)


def set_request_outcome(
    scene_context: SceneContext,
    call: Call,
    character_id: str,
    *,
    succeeds: bool,
    is_confirmed: bool = False,
) -> None:
    """Declare the roll automatic, or impossible."""
    with lock_and_reload(scene_context.viewer, scene_context.scene, call) as viewer:
        scene_context = replace(scene_context, viewer=viewer)
        require_gm(viewer)
        sheet = _take_pending_action(scene_context, call, character_id)
        if sheet is None:
            return
        key = find_called_key(call, sheet)
        if not succeeds and key and sheet.character.get_picks()[key].is_lethal:
            warning = _("Failing this roll kills %(name)s.") % {
                "name": scene_context.voices[character_id]
            }
            require_confirmation(warning, is_confirmed=is_confirmed)
        changes, notes, consequences = _resolve_without_dice(
            scene_context, call, sheet, succeeds
        )
        report = RollReport(
            Message("No roll is needed") if succeeds else Message("No roll can do it."),
            outcome=Message("Automatic success") if succeeds else Message("Impossible"),
            success=succeeds,
            notes=notes,
        )
        item = create_log_card(
            scene_context,
            report,
            voice=character_id,
            address=call.item.audience,
            pick=key or call.pick,
            **call.get_facts(),
        )
        effects = CardEffects(item=item, resolved_requests=[[call.pk, character_id]])
        set_consequences(effects, consequences)
        with record_effects(scene_context.scene, effects):
            change_sheet(viewer, sheet, changes, Cause.RULING)
            post_prepared_outcome(call, item, report.grade)
            request_death_saves(
                scene_context.scene, character_id, call.repeats, item.audience
            )
