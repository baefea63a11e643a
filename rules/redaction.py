"""An opposed roll in which a side's numbers are the GM's secret."""
from dataclasses import dataclass, replace
from typing import cast

from rules.chance import Chances, Odds
from rules.contest import Contest, ContestResult, Side
from rules.dice.roller import DiceSource
from rules.explanation import Step
from rules.grades import Grade
from rules.sheet_rules import Attempt
from rules.text import DisplayText, Message


@dataclass(frozen=True)
class _RedactedSide:
    side: Side

    def throw(self, draw: DiceSource, *, again: bool = False) -> Step:
        # Even its label can tell: against Startle, it names the best of three scores.
        step = self.side.throw(draw, again=again)
        return replace(step, label=Message("Opposed roll"), hides_terms=True)

    def calculate_totals(self, *, again: bool = False) -> Chances[int]:
        return self.side.calculate_totals(again=again)

    @property
    def notes(self) -> tuple[DisplayText, ...]:
        return ()


@dataclass(frozen=True)
class RedactedContest:
    """A contest as its first side lives it."""

    contest: Contest
    hidden_sides: tuple[bool, bool]

    def roll(self, draw: DiceSource) -> ContestResult:
        pairs = list(zip(self.contest.sides, self.hidden_sides))
        first, second = (
            _RedactedSide(side) if is_hidden else side for side, is_hidden in pairs
        )
        result = replace(self.contest, sides=(first, second)).roll(draw)
        report = replace(
            result.report,
            nuance=Grade.SUCCESS if result.winner == 0 else Grade.FAILURE,
            hidden_notes=tuple(
                n for side, is_hidden in pairs if is_hidden for n in side.notes
            ),
        )
        return replace(result, report=report)

    def calculate_odds(self) -> Odds:
        return self.contest.calculate_odds()


def build_redacted_contest(
    first: Attempt,
    second: Attempt,
    names: tuple[DisplayText, DisplayText],
    hidden_sides: tuple[bool, bool],
    system_key: str,
) -> RedactedContest:
    """For the attempts of two picks that can oppose."""
    sides = cast(tuple[Side, Side], (first.test, second.test))
    return RedactedContest(Contest(sides, names, f"{system_key}#opposed"), hidden_sides)
