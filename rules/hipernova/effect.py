from dataclasses import dataclass

from rules.chance import Odds
from rules.dice.roller import DiceSource
from rules.explanation import RollReport, Step, Term, filter_nonzero, roll_term
from rules.fields import EffectDice
from rules.hipernova import mechanics
from rules.text import DisplayText, Message


@dataclass(frozen=True)
class EffectResult:
    total: int
    report: RollReport


@dataclass(frozen=True)
class Effect:
    """Damage, or any other dice that say how much rather than whether."""

    label: DisplayText
    dice: EffectDice
    advantages: int = 0
    disadvantages: int = 0

    def roll(self, draw: DiceSource) -> EffectResult:
        lean, notes = mechanics.calculate_lean(self.advantages, self.disadvantages)
        rolled = roll_term(draw, self.dice.count, self.dice.sides, lean=lean)
        step = Step(
            Message("Damage"),
            (rolled, *filter_nonzero(Term(self.dice.flat, self.label))),
        )
        report = RollReport(self.label, "hipernova#harm", (step,), notes=tuple(notes))
        return EffectResult(step.total, report)

    def calculate_odds(self) -> Odds:
        return []
