"""The three things that bend a check. They combine with each other, but none stacks."""
from typing import Sequence

from rules.explanation import Term, Terms, sum_terms
from rules.text import DisplayText, Message, RuleError, format_signed

MAX_MODIFIER = 5
FLOOR, CEILING = 5, 18
EXTRA_DICE = (4, 6, 8, 10, 12)

Notes = list[DisplayText]


def calculate_net_modifiers(
    aptitude: int, modifiers: Sequence[Term], *, bounded: bool
) -> tuple[Terms, Notes]:
    if any(abs(modifier.value) > MAX_MODIFIER for modifier in modifiers):
        raise RuleError(Message("Each modifier goes from −5 to +5."))
    ranked = sorted(modifiers, key=lambda modifier: -abs(modifier.value))
    bonuses = [modifier for modifier in ranked if modifier.value > 0]
    penalties = [modifier for modifier in ranked if modifier.value < 0]
    counted = (*bonuses[:1], *penalties[:1])
    notes: Notes = [
        Message(
            "{source} {value} is dropped: only the best bonus and the worst penalty "
            "count.",
            source=modifier.source,
            value=format_signed(modifier.value),
        )
        for modifier in bonuses[1:] + penalties[1:]
    ]
    modified = aptitude + sum_terms(counted)
    if bounded and (modified > CEILING >= aptitude or modified < FLOOR <= aptitude):
        bound = CEILING if modified > CEILING else FLOOR
        counted += (Term(bound - modified, Message("bound of {bound}", bound=bound)),)
        notes.append(
            Message("Modifiers cannot take an aptitude past {bound}.", bound=bound)
        )
    return counted, notes


def get_extra_die(signed_sides: Sequence[int]) -> tuple[int, Notes]:
    """The one extra die that is rolled, as signed sides. Zero for none."""
    if any(abs(sides) not in EXTRA_DICE for sides in signed_sides):
        raise RuleError(Message("An extra die is a d4, d6, d8, d10 or d12."))
    if signed_sides and min(signed_sides) < 0 < max(signed_sides):
        return 0, [Message("Extra dice for and against cancel them all.")]
    largest = max(signed_sides, key=lambda sides: abs(sides), default=0)
    if len(signed_sides) > 1:
        return largest, [Message("Only the largest extra die is rolled.")]
    return largest, []


def calculate_lean(advantages: int, disadvantages: int) -> tuple[int, Notes]:
    if advantages and disadvantages:
        return 0, [Message("Advantage and disadvantage cancel each other.")]
    if advantages:
        return 1, [Message("Advantage: one more die, and the lowest is dropped.")]
    if disadvantages:
        return -1, [Message("Disadvantage: one more die, and the highest is dropped.")]
    return 0, []
