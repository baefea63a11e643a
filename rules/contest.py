"""Opposed rolls, in every system: the higher total wins, and ties roll again."""
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from typing import Protocol

from rules.chance import Chances, Odds, build_odds
from rules.dice.roller import DiceSource
from rules.explanation import RollReport, Step
from rules.text import DisplayText, Message

# Only dice that can barely differ, such as 1d1, ever get this far.
MAX_ROUNDS = 50


class Side(Protocol):
    def throw(self, draw: DiceSource, *, again: bool = False) -> Step:
        ...

    def calculate_totals(self, *, again: bool = False) -> Chances[int]:
        """Empty where they cannot be worked out."""

    @property
    def notes(self) -> tuple[DisplayText, ...]:
        ...


@dataclass(frozen=True)
class ContestResult:
    winner: int | None
    rounds: list[list[int]]
    report: RollReport


@dataclass(frozen=True)
class Contest:
    sides: tuple[Side, Side]
    names: tuple[DisplayText, DisplayText]
    rule: str

    def roll(self, draw: DiceSource) -> ContestResult:
        steps: list[Step] = []
        rounds: list[list[int]] = []
        winner = None
        while winner is None and len(rounds) < MAX_ROUNDS:
            for side, name in zip(self.sides, self.names):
                step = side.throw(draw, again=bool(rounds))
                label = Message("{name}: {what}", name=name, what=step.label)
                steps.append(replace(step, label=label, target=""))
            first, second = steps[-2].total, steps[-1].total
            rounds.append([first, second])
            winner = None if first == second else int(second > first)
        notes = [note for side in self.sides for note in side.notes]
        if len(rounds) > 1:
            notes.append(Message("A tie is rolled again."))
        outcome = self._get_outcomes()[winner]
        title = Message("Opposed roll")
        report = RollReport(title, self.rule, tuple(steps), outcome, notes=tuple(notes))
        return ContestResult(winner, rounds, report)

    def calculate_chances(self) -> Chances[int | None]:
        if not all(side.calculate_totals() for side in self.sides):
            return {}
        win, tie = self._calculate_round(again=False)
        later_win, later_tie = self._calculate_round(again=True)
        if later_tie == 1:
            chances = {0: win, 1: 1 - win - tie, None: tie}
        else:
            win += tie * later_win / (1 - later_tie)
            chances = {0: win, 1: 1 - win}
        return {winner: chance for winner, chance in chances.items() if chance}

    def calculate_odds(self) -> Odds:
        return build_odds(self.calculate_chances(), self._get_outcomes())

    def _calculate_round(self, *, again: bool) -> tuple[Fraction, Fraction]:
        """The first side's chances of winning a round, and of tying it."""
        first, second = (side.calculate_totals(again=again) for side in self.sides)
        values, zero = sorted({*first, *second}), Fraction()
        theirs = [second.get(value, zero) for value in values]
        mine = [first.get(value, zero) for value in values]
        below = accumulate(theirs, initial=zero)
        win = sum((p * q for p, q in zip(mine, below)), zero)
        return win, sum((p * q for p, q in zip(mine, theirs)), zero)

    def _get_outcomes(self) -> dict[int | None, DisplayText]:
        wins = [Message("{name} wins", name=name) for name in self.names]
        return {0: wins[0], 1: wins[1], None: Message("Tie")}
