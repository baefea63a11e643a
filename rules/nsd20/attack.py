"""From the attack roll to the damage dealt."""
from dataclasses import dataclass, replace
from fractions import Fraction

from rules import chance
from rules.chance import Chances, Odds
from rules.dice.roller import DiceSource
from rules.explanation import (
    RollReport,
    Step,
    Term,
    Terms,
    filter_nonzero,
    roll_term,
    sum_terms,
)
from rules.nsd20.check import Check
from rules.nsd20.condition import State
from rules.nsd20.feats import FEATS
from rules.text import DisplayText, Message

OUTCOMES: dict[str, DisplayText] = {
    "critical": Message("Critical hit"),
    "hit": Message("Hit"),
    "miss": Message("Miss"),
}


@dataclass(frozen=True)
class AttackResult:
    # Both None where the Defence was not given, and the GM must judge.
    hit: bool | None
    critical: bool | None
    damage: int
    report: RollReport
    # The damage dice that were rolled: the weapon's, a critical's, and Double tap's.
    dice: Terms = ()


@dataclass(frozen=True)
class Attack:
    # Its DC is the target's Defence.
    check: Check
    dice_count: int
    dice_sides: int
    flat_damage: Terms = ()
    power: int = 0
    double_tap: bool = False

    def __post_init__(self) -> None:
        self.check.condition.require_not(State.STUNNED)

    def roll(self, draw: DiceSource) -> AttackResult:
        attack = replace(self.check.throw(draw), label=Message("Attack"))
        steps, notes = [attack], list(self.check.notes)
        hit = self.check.succeeds(attack.total)
        critical: bool | None = False
        if attack.natural == 20:
            confirmation = self.check.throw(draw, again=True)
            steps.append(replace(confirmation, label=Message("Confirmation")))
            notes.append(Message("A natural 20 always hits, and threatens a critical."))
            hit, critical = True, self.check.succeeds(confirmation.total)
        damage = 0
        dice: Terms = ()
        if hit is not False:
            dice = self._roll_dice(draw, critical=bool(critical))
            steps.append(
                self._build_damage_step(
                    Message("Damage") if hit else Message("If it hits"), dice
                )
            )
            damage = steps[-1].total
            if critical is None:
                doubled = (*dice, self._roll_weapon_dice(draw, OUTCOMES["critical"]))
                steps.append(
                    self._build_damage_step(Message("If it is confirmed"), doubled)
                )
        if State.DISABLED in self.check.condition.states:
            notes.append(
                Message("Attacking while disabled leaves you dying next round.")
            )
        name = "critical" if critical else "hit" if hit else "miss"
        outcome = "" if hit is None else OUTCOMES[name]
        report = RollReport(
            self.check.label, "nsd20#attacks", tuple(steps), outcome, hit, tuple(notes)
        )
        return AttackResult(hit, critical, damage, report, dice)

    def calculate_damage(self, result: AttackResult, *, critical: bool) -> int:
        """Return the damage of a hit. Dice that `result` lacks count their average."""

        def get_average(count: int) -> Term:
            return Term(count * (self.dice_sides + 1) // 2, "")

        rolled, average = result.dice, get_average(self.dice_count)
        dice = [rolled[0] if rolled else average]
        if critical:
            dice.append(rolled[1] if result.critical else average)
        if self.double_tap:
            dice.append(rolled[-1] if rolled else get_average(1))
        return self._build_damage_step("", tuple(dice)).total

    def _roll_weapon_dice(self, draw: DiceSource, source: DisplayText = "") -> Term:
        return roll_term(draw, self.dice_count, self.dice_sides, source)

    def _roll_dice(self, draw: DiceSource, *, critical: bool) -> Terms:
        dice = [self._roll_weapon_dice(draw)]
        if critical:
            dice.append(self._roll_weapon_dice(draw, OUTCOMES["critical"]))
        if self.double_tap:
            dice.append(roll_term(draw, 1, self.dice_sides, FEATS["double_tap"].name))
        return tuple(dice)

    def _build_damage_step(self, label: DisplayText, dice: Terms) -> Step:
        terms = dice + self.flat_damage
        rolled, name = sum_terms(terms), FEATS["power_attack"].name
        if self.power > rolled:
            name = Message("{feat}, which at most doubles the damage", feat=name)
        terms += filter_nonzero(Term(max(0, min(self.power, rolled)), name))
        shortfall = Term(
            max(0, 1 - sum_terms(terms)), Message("a hit deals at least 1")
        )
        return Step(label, terms + filter_nonzero(shortfall))

    def calculate_totals(self) -> Chances[int]:
        return self.check.calculate_totals()

    def calculate_chances(self) -> Chances[str]:
        if self.check.dc is None:
            return {}
        confirmations = chance.map_chances(
            self.check.calculate_totals(again=True), self.check.succeeds
        )
        confirmed = confirmations.get(True, Fraction())
        weighted = []
        for (natural, total), p in self.check.throws().items():
            if natural == 20:
                weighted += [("critical", p * confirmed), ("hit", p * (1 - confirmed))]
            else:
                weighted.append(("hit" if self.check.succeeds(total) else "miss", p))
        return chance.sum_weights(weighted)

    def calculate_odds(self) -> Odds:
        return chance.build_odds(self.calculate_chances(), OUTCOMES)
