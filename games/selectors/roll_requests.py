"""A called roll's options: the GM's share of them, and the roller's."""
from dataclasses import replace
from typing import Iterable

from characters.sheets import Sheet
from games.access.scene_context import SceneContext
from games.models.roll_requests import Call
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_options import get_retry_options
from games.selectors.sheets.roll_selection import FormData, RollSelection
from rules.redaction import build_redacted_contest
from rules.sheet_rules import HIDDEN, Attempt, RollDefinition
from rules.system import is_rollers_choice
from rules.text import Message, RuleError


def get_callable_picks(sheet: Sheet) -> dict[str, RollDefinition]:
    """Return the sheet's picks by the keys that a call uses."""
    picks = sheet.character.get_picks()
    return {
        call_key: picks[key]
        for call_key, key in sheet.character.get_call_keys().items()
    }


def find_called_key(call: Call, sheet: Sheet) -> str | None:
    """Return the key on `sheet` of the pick that `call` asks for."""
    return sheet.character.get_call_keys().get(call.pick)


def build_requester_panel(
    sheets: Iterable[Sheet], typed: FormData, *, is_opposed: bool
) -> RollSelection:
    """All that any of the sheets offers, with only the options that a GM sets."""
    picks: dict[str, RollDefinition] = {}
    for sheet in sheets:
        for key, pick in get_callable_picks(sheet).items():
            if pick.can_be_called and (pick.can_oppose or not is_opposed):
                options = [each for each in pick.options if not is_rollers_choice(each)]
                is_usual = pick.is_usual or key in picks and picks[key].is_usual
                picks[key] = replace(pick, hint="", options=options, is_usual=is_usual)
    return RollSelection(picks, typed, is_opposed=is_opposed)


def build_roller_panel(
    scene_context: SceneContext, call: Call, sheet: Sheet, typed: FormData
) -> RollSelection:
    """Raises Refusal if the sheet does not offer the roll."""
    picks, called_key = sheet.character.get_picks(), find_called_key(call, sheet)
    if called_key is None:
        raise RuleError(Message("The sheet does not offer this roll."))
    keys = called_key, *picks[called_key].alternatives
    imposed = call.options | {HIDDEN: call.is_hidden}
    imposed |= get_retry_options(sheet, picks[called_key])

    def adapt(mine: Attempt) -> Attempt:
        if call.opponent_id:
            return _build_opposed_attempt(scene_context, call, sheet, mine)
        return replace(mine, has_secret_odds=imposed[HIDDEN])

    return RollSelection(
        {key: replace(picks[key], is_usual=True, can_oppose=False) for key in keys},
        {"pick": called_key, **typed},
        imposed,
        adapt,
        is_opposed=bool(call.opponent_id),
        sees_secrets=scene_context.viewer.is_gm,
    )


def _build_opposed_attempt(
    scene_context: SceneContext, call: Call, sheet: Sheet, mine: Attempt
) -> Attempt:
    assert call.opponent
    rival = load_sheet(scene_context.viewer, call.opponent.pk).character
    theirs = RollSelection(rival.get_picks(), {"pick": call.opponent_pick})
    if not (theirs.pick and theirs.pick.can_oppose):
        raise RuleError(Message("Choose what the opponent rolls."))
    duel = build_redacted_contest(
        mine,
        theirs.attempt(),
        (scene_context.present.get(sheet.character_id, ""), call.opponent.name),
        (False, scene_context.has_hidden_stats_for(call.opponent.pk)),
        scene_context.viewer.campaign.system,
    )
    return Attempt(duel, mine.cost, has_secret_odds=True)
