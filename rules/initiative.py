from dataclasses import dataclass, replace
from typing import Callable, Sequence

from rules.dice.roller import DiceSource
from rules.explanation import RollReport, Step, roll_term
from rules.text import DisplayText, Message


@dataclass(frozen=True)
class Entrant:
    name: DisplayText
    throw: Callable[[DiceSource], Step]
    tiebreak: int = 0
    has_hidden_stats: bool = False


def roll_initiative(
    entrants: Sequence[Entrant], draw: DiceSource, rule: str = ""
) -> tuple[list[int], RollReport]:
    """The entrants' indexes, in acting order. The report has a step for each."""
    steps = [
        replace(
            entrant.throw(draw),
            label=entrant.name,
            hides_terms=entrant.has_hidden_stats,
        )
        for entrant in entrants
    ]
    ranks = [[step.total, entrant.tiebreak] for step, entrant in zip(steps, entrants)]
    while tied := [i for i, rank in enumerate(ranks) if ranks.count(rank) > 1]:
        for index in tied:
            roll_off = roll_term(draw, 1, 20, Message("Roll-off"))
            steps.append(Step(entrants[index].name, (roll_off,)))
            ranks[index].append(roll_off.value)
    order = sorted(range(len(entrants)), key=ranks.__getitem__, reverse=True)
    return order, RollReport(Message("Initiative"), rule, tuple(steps))
