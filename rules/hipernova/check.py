from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rules import chance
from rules.chance import Chances, Odds
from rules.dice.roller import DiceSource
from rules.explanation import RollReport, Step, Term, Terms, roll_term, sum_terms
from rules.hipernova import mechanics
from rules.hipernova.outcomes import LADDER, NAMES, NUANCES, Outcome, classify_outcome
from rules.text import DisplayText, Message


@dataclass(frozen=True)
class CheckResult:
    outcome: Outcome
    total: int | None
    report: RollReport


class _Plan(NamedTuple):
    terms: Terms
    extra_die: int
    lean: int
    notes: tuple[DisplayText, ...]


@dataclass(frozen=True)
class Check:
    """1d20 + an aptitude: against a difficulty or, with none, on the bands."""

    aptitude: Term
    difficulty: int | None = None
    modifiers: Terms = ()
    extra_dice: tuple[int, ...] = ()
    advantages: int = 0
    disadvantages: int = 0
    bounded: bool = True
    is_impossible: bool = False

    def __post_init__(self) -> None:
        # Raises the refusals, before any die.
        self._plan

    @cached_property
    def _plan(self) -> _Plan:
        counted, dropped = mechanics.calculate_net_modifiers(
            self.aptitude.value, self.modifiers, bounded=self.bounded
        )
        extra_die, cancelled = mechanics.get_extra_die(self.extra_dice)
        lean, leaning = mechanics.calculate_lean(self.advantages, self.disadvantages)
        notes = (*dropped, *cancelled, *leaning)
        return _Plan((self.aptitude, *counted), extra_die, lean, notes)

    @property
    def notes(self) -> tuple[DisplayText, ...]:
        return self._plan.notes

    @property
    def bonus(self) -> int:
        return sum_terms(self._plan.terms)

    def _get_automatic_outcome(self) -> tuple[Outcome, DisplayText] | None:
        if self.is_impossible:
            return Outcome.IMPOSSIBLE, Message("No roll can do it.")
        if self.difficulty == 0:
            return Outcome.AUTOMATIC, Message("It needs no roll.")
        return None

    def throw(self, draw: DiceSource, *, again: bool = False) -> Step:
        terms = [roll_term(draw, 1, 20, lean=self._plan.lean), *self._plan.terms]
        if sides := self._plan.extra_die:
            extra = roll_term(
                draw, 1, abs(sides), Message("extra d{sides}", sides=abs(sides))
            )
            terms.append(extra if sides > 0 else replace(extra, value=-extra.value))
        return Step(self.aptitude.source, tuple(terms), self._describe_target())

    def roll(self, draw: DiceSource) -> CheckResult:
        if settled := self._get_automatic_outcome():
            outcome, why = settled
            report = self._report("automatic", outcome, notes=(why,))
            return CheckResult(outcome, None, report)
        step = self.throw(draw)
        outcome = classify_outcome(step.natural, step.total, self.difficulty)
        rule = "narrative" if self.difficulty is None else "difficulty"
        notes = self.notes
        if step.natural in (1, 20):
            rule = "naturals"
            notes += (
                Message(
                    "A natural {face} decides, whatever the total.", face=step.natural
                ),
            )
        report = self._report(rule, outcome, (step,), notes)
        return CheckResult(outcome, step.total, report)

    def _calculate_throws(self) -> Chances[tuple[int, int]]:
        """By natural and total."""
        sides, bonus = self._plan.extra_die, self.bonus
        extra = chance.get_die_chances(abs(sides)) if sides else chance.make_certain(0)
        sign = -1 if sides < 0 else 1
        return chance.combine_chances(
            chance.get_die_chances(20, lean=self._plan.lean),
            extra,
            lambda natural, face: (natural, natural + bonus + sign * face),
        )

    def calculate_totals(self, *, again: bool = False) -> Chances[int]:
        return chance.map_chances(self._calculate_throws(), lambda throw: throw[1])

    def calculate_chances(self) -> Chances[Outcome]:
        if settled := self._get_automatic_outcome():
            return chance.make_certain(settled[0])
        return chance.map_chances(
            self._calculate_throws(), lambda t: classify_outcome(*t, self.difficulty)
        )

    def calculate_success_chance(self) -> Fraction:
        chances = self.calculate_chances()
        return sum((chances[name] for name in chances if name.is_success), Fraction())

    def calculate_odds(self) -> Odds:
        return chance.build_odds(self.calculate_chances(), NAMES)

    def _describe_target(self) -> DisplayText:
        if self.difficulty is None:
            return ""
        name = LADDER.get(self.difficulty, Message("Difficulty"))
        return Message("{name} {number}", name=name, number=self.difficulty)

    def _report(
        self,
        rule: str,
        outcome: Outcome,
        steps: tuple[Step, ...] = (),
        notes: tuple[DisplayText, ...] = (),
    ) -> RollReport:
        title, name = self.aptitude.source, NAMES[outcome]
        return RollReport(
            title,
            f"hipernova#{rule}",
            steps,
            name,
            outcome.is_success,
            notes,
            nuance=NUANCES.get(outcome),
        )
