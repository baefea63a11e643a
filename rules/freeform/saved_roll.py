import re
from dataclasses import dataclass
from typing import Mapping

from rules import chance
from rules.chance import Chances, Odds
from rules.dice import roller
from rules.dice.expression import Throw
from rules.dice.odds import calculate_distribution
from rules.dice.parser import parse
from rules.difficulty import format_target
from rules.explanation import RollReport, Step, Term
from rules.text import DisplayText, Message, RuleError, normalize_name

VERDICTS: dict[bool | None, DisplayText] = {
    True: Message("Success"),
    False: Message("Failure"),
}
NAMED_NUMBER = re.compile(r"{([^{}]*)}")
_TAKES_A_NUMBER = re.compile(r"(d|[kd][hl]|ro)$", re.IGNORECASE)


def fill_in(
    notation: str, numbers: Mapping[str, int]
) -> tuple[tuple[Throw, ...], tuple[DisplayText, ...]]:
    """Parse a notation that names numbers, as in `1d20+{Fuerza}`, and note each."""
    names = {normalize_name(name): name for name in numbers}
    notes = []

    def get_value(match: re.Match) -> str:
        if not (name := names.get(normalize_name(match[1]))):
            raise RuleError(
                Message("The sheet has no number called “{name}”.", name=match[1])
            )
        number = numbers[name]
        notes.append(f"{name} = {number}")
        # Spaced where it is no part of a dice term, so that it joins no other digits.
        before = "" if _TAKES_A_NUMBER.search(notation[: match.start()]) else " "
        after = "" if notation[match.end() :].startswith(("d", "D")) else " "
        if number < 0 and not (before and after):
            # Its sign would be read as a subtraction.
            raise RuleError(
                Message("{name} is negative, so it cannot shape the dice.", name=name)
            )
        return f"{before}{number}{after}"

    return parse(NAMED_NUMBER.sub(get_value, notation)), tuple(notes)


@dataclass(frozen=True)
class SavedRollResult:
    report: RollReport


@dataclass(frozen=True)
class SavedRoll:
    label: DisplayText
    throws: tuple[Throw, ...]
    notes: tuple[DisplayText, ...] = ()

    def _build_step(self, throw: Throw, result: roller.Result) -> Step:
        pools = (piece for piece in result.working if isinstance(piece, list))
        dice = tuple(die for pool in pools for die in pool)
        term = Term(result.total, str(throw.expression), dice)
        return Step(self.label, (term,), str(throw.target or ""))

    def throw(self, draw: roller.DiceSource, *, again: bool = False) -> Step:
        return self._build_step(self.throws[0], roller.roll(self.throws[:1], draw)[0])

    def roll(self, draw: roller.DiceSource) -> SavedRollResult:
        results = roller.roll(self.throws, draw)
        steps = tuple(map(self._build_step, self.throws, results))
        verdicts = [result.success for result in results if result.success is not None]
        success = all(verdicts) if verdicts else None
        notes = self.notes
        if any(result.explosions_cut for result in results):
            notes += (Message("Explosions stopped at the dice limit."),)
        outcome = VERDICTS.get(success, "")
        report = RollReport(
            self.label, "freeform#rolls", steps, outcome, success, notes
        )
        return SavedRollResult(report)

    def calculate_totals(self, *, again: bool = False) -> Chances[int]:
        return calculate_distribution(self.throws[0].expression)

    def calculate_odds(self) -> Odds:
        target = self.throws[0].target
        if not target or len(self.throws) > 1:
            return []
        verdicts: Chances[bool | None] = chance.map_chances(
            self.calculate_totals(), target.is_met_by
        )
        success = Message("Success with a total {target}", target=format_target(target))
        return chance.build_odds(verdicts, VERDICTS | {True: success})
