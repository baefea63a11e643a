"""What the GM does to an NSd20 sheet. The rules have no healing of their own."""
from dataclasses import replace
from functools import partial

from rules.explanation import RollReport, sum_terms
from rules.fields import Choice, Flag, Number
from rules.nsd20.condition import NAMES, State, take_damage
from rules.nsd20.saves import DEFAULT_FEAR_DC
from rules.nsd20.scores import Scores
from rules.sheet_rules import Attempt, FixedResult, Options, RollDefinition
from rules.text import DisplayText, Message, RuleError, format_signed

MAX_ACTION_POINTS = 99


def _build_damage_ruling(scores: Scores, options: Options) -> Attempt:
    if not options["amount"]:
        raise RuleError(Message("Say how much damage."))
    threshold = sum_terms(scores.get_threshold())
    after, report = take_damage(scores.condition, options["amount"], threshold)
    return Attempt(FixedResult(report), after.convert_to_changes())


def _build_healing_ruling(scores: Scores, options: Options) -> Attempt:
    before = scores.condition
    cleared = [state for state in State if options.get(state.value)]
    wounds = min(options["wounds"] or 0, before.wounds)
    if not (cleared or wounds):
        raise RuleError(Message("Say which wounds or states to clear."))
    after = replace(before.changed(clear=cleared), wounds=before.wounds - wounds)
    gone: list[DisplayText] = (
        [Message("Wounds: {count}", count=wounds)] if wounds else []
    )
    notes = tuple(
        Message("Cleared: {what}", what=what)
        for what in gone + [NAMES[state] for state in cleared]
    )
    report = RollReport(Message("Healing"), "nsd20#damage", notes=notes)
    return Attempt(FixedResult(report), after.convert_to_changes())


def _build_state_ruling(scores: Scores, options: Options) -> Attempt:
    state = State(options["state"])
    after = scores.condition.add_states([state])
    if state == State.FRIGHTENED:
        after = replace(after, fear_dc=options["fear_dc"])
    report = RollReport(Message("State"), "nsd20#damage", outcome=NAMES[state])
    return Attempt(FixedResult(report), after.convert_to_changes())


def _build_points_ruling(scores: Scores, options: Options) -> Attempt:
    before, amount = scores.sheet["points"]["left"], options["amount"]
    if not amount:
        raise RuleError(Message("Say how much to add or subtract."))
    after = max(0, min(before + amount, MAX_ACTION_POINTS))
    report = RollReport(
        Message("Action points"),
        outcome=format_signed(after - before),
        notes=(f"{before} → {after}",),
    )
    return Attempt(FixedResult(report), {"points.left": after})


def build_rulings(scores: Scores) -> dict[str, RollDefinition]:
    held = [state for state in State if state in scores.condition.states]
    healing = [
        Number("wounds", Message("Wounds to clear"), None, 0, 9_999),
        *(Flag(state.value, NAMES[state]) for state in held),
    ]
    states = {state.value: NAMES[state] for state in State}
    state = Choice("state", Message("State"), State.STUNNED.value, states)
    fear_dc = Number(
        "fear_dc",
        Message("DC to regain control, if frightened"),
        DEFAULT_FEAR_DC,
        0,
        99,
    )
    damage = Number("amount", Message("Damage"), None, 1, 9_999)
    points = Number("amount", Message("Add or subtract"), 1)
    return {
        "damage": RollDefinition(
            Message("Damage"), "", [damage], partial(_build_damage_ruling, scores)
        ),
        "heal": RollDefinition(
            Message("Healing"), "", healing, partial(_build_healing_ruling, scores)
        ),
        "state": RollDefinition(
            Message("State"), "", [state, fear_dc], partial(_build_state_ruling, scores)
        ),
        "points": RollDefinition(
            Message("Action points"),
            "",
            [points],
            partial(_build_points_ruling, scores),
        ),
    }
