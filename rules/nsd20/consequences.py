"""Applies the consequence of an overruled NSd20 roll to a sheet."""
from dataclasses import replace

from rules.consequences import Consequence
from rules.explanation import RollReport, sum_terms
from rules.nsd20 import saves
from rules.nsd20.condition import FEAR, Condition, State, take_damage
from rules.nsd20.scores import Scores
from rules.text import Message, RuleError

DAMAGE, AVERAGE_DAMAGE = "damage", "average_damage"
FEINT_WON, FEINT_LOST = "feint_won", "feint_lost"


def apply_consequence(
    scores: Scores, consequence: Consequence
) -> tuple[Condition, RollReport]:
    """Raises Refusal if the sheet's condition does not allow `consequence`."""
    condition, rule, amount = scores.condition, consequence.rule, consequence.amount
    if rule in (DAMAGE, AVERAGE_DAMAGE):
        after, report = take_damage(
            condition, amount, sum_terms(scores.get_threshold())
        )
        note = Message("Damage: {amount}.", amount=amount)
        if rule == AVERAGE_DAMAGE:
            note = Message(
                "Damage: {amount}, with the average of the dice that were not rolled.",
                amount=amount,
            )
        return after, replace(report, notes=(note, *report.notes))
    if rule in saves.FATES:
        return saves.apply_fate(condition, rule), RollReport(
            "", outcome=saves.FATES[rule]
        )
    if rule in (stage.value for stage in FEAR):
        after, notes = saves.apply_fear(condition, State(rule), amount or None)
        return after, RollReport(
            "", outcome=saves.FEAR_OUTCOMES[State(rule)], notes=notes
        )
    if rule == saves.CALM:
        after = condition.changed(clear=[State.FRIGHTENED])
        return after, RollReport("", outcome=saves.FEAR_OUTCOMES[None])
    if rule == FEINT_WON:
        return condition, RollReport("", outcome=Message("Open to the next attack"))
    if rule == FEINT_LOST:
        return condition, RollReport("", outcome=Message("Not deceived"))
    raise RuleError(Message("Unknown consequence: {rule}.", rule=rule))
