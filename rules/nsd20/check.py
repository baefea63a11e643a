"""The d20 roll that every other one is made of."""
from dataclasses import dataclass
from enum import Enum

from rules import chance
from rules.chance import Chances, Odds
from rules.dice.roller import DiceSource
from rules.explanation import RollReport, Step, Term, Terms, roll_term, sum_terms
from rules.nsd20.condition import NAMES, Condition, State
from rules.text import DisplayText, Message, RuleError

WOUND_PENALTY = FEAR_PENALTY = -2
VERDICTS: dict[bool | None, DisplayText] = {
    True: Message("Success"),
    False: Message("Failure"),
}


class Kind(Enum):
    SKILL = "skill"
    ABILITY = "ability"
    SAVE = "save"
    ATTACK = "attack"
    INITIATIVE = "initiative"


class ActionDie(Enum):
    ADDED = "added"
    BETTER = "better"


class Circumstance(Enum):
    THREATENED = "threatened"
    DISTRACTED = "distracted"
    HURRIED = "hurried"
    HARMFUL_FAILURE = "harmful_failure"


# Each with the takes that it rules out, and the end of the sentence that says so.
OBSTACLES = {
    Circumstance.THREATENED: ((10, 20), Message("while threatened")),
    Circumstance.DISTRACTED: ((10, 20), Message("while distracted")),
    Circumstance.HURRIED: ((20,), Message("without time to spare")),
    Circumstance.HARMFUL_FAILURE: ((20,), Message("when failing does harm")),
}


def get_penalties(condition: Condition, kind: Kind) -> Terms:
    terms: Terms = ()
    if State.BADLY_WOUNDED in condition.states:
        terms += (Term(WOUND_PENALTY, NAMES[State.BADLY_WOUNDED]),)
    if condition.fear and kind == Kind.SKILL:
        terms += (Term(FEAR_PENALTY, NAMES[condition.fear]),)
    return terms


@dataclass(frozen=True)
class CheckResult:
    total: int
    natural: int | None
    success: bool | None
    report: RollReport


@dataclass(frozen=True)
class Check:
    kind: Kind
    label: DisplayText
    terms: Terms
    dc: int | None = None
    condition: Condition = Condition()
    action_die: ActionDie | None = None
    take: int | None = None
    circumstances: frozenset[Circumstance] = frozenset()
    remarks: tuple[DisplayText, ...] = ()

    def __post_init__(self) -> None:
        self.condition.require_not(State.DEAD)
        if self.kind not in (Kind.SAVE, Kind.INITIATIVE):
            self.condition.require_not(State.UNCONSCIOUS)
        if self.take is None:
            return
        if self.take not in (10, 20):
            raise RuleError(Message("Take either 10 or 20."))
        if self.action_die:
            raise RuleError(Message("An action point needs a d20 to be rolled."))
        for circumstance, (takes, why) in OBSTACLES.items():
            if circumstance in self.circumstances and self.take in takes:
                raise RuleError(
                    Message("You cannot take {take} {why}.", take=self.take, why=why)
                )

    @property
    def all_terms(self) -> Terms:
        return self.terms + get_penalties(self.condition, self.kind)

    @property
    def notes(self) -> tuple[DisplayText, ...]:
        if self.take == 20:
            return (*self.remarks, Message("It takes twenty times as long."))
        if self.action_die:
            return (*self.remarks, Message("An action point was spent."))
        return self.remarks

    def throw(self, draw: DiceSource, *, again: bool = False) -> Step:
        """A second throw, after a tie or to confirm a critical, is a bare d20."""
        action_die = None if again else self.action_die
        if self.take and not again:
            rolled = [Term(self.take, Message("taken, not rolled"))]
        else:
            rolled = [roll_term(draw, 1, 20, lean=action_die == ActionDie.BETTER)]
        if action_die == ActionDie.ADDED:
            rolled.append(roll_term(draw, 1, 20, Message("Action point")))
        return Step(self.label, (*rolled, *self.all_terms), self._describe_target())

    def throws(self, *, again: bool = False) -> Chances[tuple[int | None, int]]:
        """By natural and total."""
        bonus = sum_terms(self.all_terms)
        if self.take and not again:
            return chance.make_certain((None, self.take + bonus))
        action_die = None if again else self.action_die
        return chance.combine_chances(
            chance.get_die_chances(20, lean=action_die == ActionDie.BETTER),
            chance.get_die_chances(20)
            if action_die == ActionDie.ADDED
            else chance.make_certain(0),
            lambda natural, added: (natural, natural + added + bonus),
        )

    def calculate_totals(self, *, again: bool = False) -> Chances[int]:
        return chance.map_chances(self.throws(again=again), lambda throw: throw[1])

    def succeeds(self, total: int) -> bool | None:
        return None if self.dc is None else total >= self.dc

    def roll(self, draw: DiceSource) -> CheckResult:
        step = self.throw(draw)
        success = self.succeeds(step.total)
        rule = "initiative" if self.kind == Kind.INITIATIVE else "checks"
        rule = f"nsd20#{'taking' if self.take else rule}"
        outcome = VERDICTS.get(success, "")
        report = RollReport(self.label, rule, (step,), outcome, success, self.notes)
        return CheckResult(step.total, step.natural, success, report)

    def calculate_chances(self) -> Chances[bool | None]:
        return chance.map_chances(self.calculate_totals(), self.succeeds)

    def calculate_odds(self) -> Odds:
        return chance.build_odds(self.calculate_chances(), VERDICTS)

    def _describe_target(self) -> DisplayText:
        if self.dc is None:
            return ""
        name = Message("Defence") if self.kind == Kind.ATTACK else Message("DC")
        return Message("{name} {number}", name=name, number=self.dc)
