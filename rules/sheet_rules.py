"""What a rule system computes from one character's sheet, and what it can roll."""
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Callable, Protocol, Sequence

from rules.chance import Odds
from rules.common import BIG
from rules.consequences import Consequence, Consequences
from rules.dice.roller import DiceSource
from rules.explanation import RollReport, Terms
from rules.fields import Field, Flag, Number
from rules.schema import (
    Document,
    FieldErrors,
    Schema,
    SchemaError,
    clean,
    find_unknown_keys,
)
from rules.text import DisplayText, Message, RuleError, format_signed

Options = dict[str, Any]
# New values for a sheet, by path.
Changes = dict[str, Any]
# An option that no form has. It is on when the roller may not learn the difficulty.
HIDDEN = "is_hidden"


@dataclass(frozen=True)
class Tick(Flag):
    """A bonus of the character's own, which its player says when to count."""


class Result(Protocol):
    @property
    def report(self) -> RollReport:
        ...


class Rollable(Protocol):
    """Something to roll. Making one has checked it, so rolling cannot be refused."""

    def roll(self, draw: DiceSource) -> Result:
        ...

    def calculate_odds(self) -> Odds:
        """Empty where there is nothing to judge the roll against."""


@dataclass(frozen=True)
class FixedResult:
    """Something that is logged, and needs no die."""

    report: RollReport

    def roll(self, draw: DiceSource) -> "FixedResult":
        return self

    def calculate_odds(self) -> Odds:
        return []


@dataclass(frozen=True)
class Attempt:
    test: Rollable
    # Paid on declaring, whatever comes of it.
    cost: Changes = field(default_factory=dict)
    effect: Callable[[Any], Changes] | None = None
    # The odds would give away a number that only the GM may know.
    has_secret_odds: bool = False
    # Unless it fails, the GM owes an answer: a "hint", or a "ruling".
    asks_for: str = ""
    # For a roll that marks the sheet: its result when the GM says whether it succeeds.
    resolve: Callable[[bool], Result] | None = None
    # Given a result, what each grade does instead of `effect`, if the GM overrules it.
    get_consequences: Callable[[Any], Consequences] = lambda result: {}
    # A danger that the player must confirm before the attempt is made.
    warning: DisplayText = ""

    def get_changes(self, result: Result) -> Changes:
        return self.cost | (self.effect(result) if self.effect else {})


@dataclass(frozen=True)
class RollDefinition:
    """One thing that a sheet offers to roll."""

    label: DisplayText
    # Its bonus or its dice, at a glance.
    hint: str
    options: Sequence[Field]
    attempt: Callable[[Options], Attempt]
    is_usual: bool = True
    can_oppose: bool = False
    # Whether a GM can call for it.
    can_be_called: bool = True
    # The keys of picks that a player may make instead, when this one is called for.
    alternatives: tuple[str, ...] = ()
    # Whether failing it kills.
    is_lethal: bool = False
    # The key of a pick whose hidden difficulty, when last failed, applies to this one.
    retries: str = ""

    def find_obstacles(self, options: Options) -> dict[str, Message]:
        """Why each gated option cannot be taken now. The rules themselves are asked."""
        gated = [f.key for f in self.options if isinstance(f, Flag) and f.gated]
        plain = options | dict.fromkeys(gated, False)
        # A GM's share of a pick has no gated option, and is too little to attempt.
        if not gated or self._find_obstacle(plain):
            return {}
        refusals = {key: self._find_obstacle(plain | {key: True}) for key in gated}
        return {key: reason for key, reason in refusals.items() if reason}

    def _find_obstacle(self, options: Options) -> Message | None:
        try:
            self.attempt(options)
        except RuleError as refusal:
            return refusal.reason
        return None


@dataclass(frozen=True)
class Derived:
    """A number that the sheet works out, or a line about a row."""

    text: DisplayText
    terms: Terms = ()


@dataclass(frozen=True)
class SheetRules:
    """A sheet under a campaign's house rules. Each system subclasses it."""

    house: Document
    sheet: Document

    @classmethod
    def get_schema(cls, house: Document) -> Schema:
        raise NotImplementedError

    @classmethod
    def read(cls, house: Document, raw: Any) -> "SheetRules":
        character = cls(house, clean(cls.get_schema(house), raw))
        if problems := character.find_errors():
            raise SchemaError(problems)
        return character

    @cached_property
    def schema(self) -> Schema:
        return self.get_schema(self.house)

    def find_errors(self) -> FieldErrors:
        """Faults that span fields. They stop a save."""
        return {}

    def list_warnings(self) -> list[DisplayText]:
        """Advice, which stops nothing."""
        if unknown := find_unknown_keys(self.schema, self.sheet):
            names = ", ".join(unknown)
            return [
                Message(
                    "Not in this campaign's rules, so unused: {names}.", names=names
                )
            ]
        return []

    def derive_values(self) -> dict[str, Derived]:
        """By `section.row`, or by a name that the system's sheet template knows."""
        return {}

    def get_picks(self) -> dict[str, RollDefinition]:
        raise NotImplementedError

    def get_call_keys(self) -> dict[str, str]:
        """Map the key that a GM's call uses, on every sheet, to this sheet's pick."""
        return {key: key for key in self.get_picks()}

    @property
    def is_dead(self) -> bool:
        return False

    def list_states(self) -> list[DisplayText]:
        """What anyone can see of the character, such as wounds."""
        return []

    def get_counters(self) -> dict[str, tuple[str, int]]:
        """Each one's name and value, by the value's path."""
        return {
            f"counters.{key}.value": (row["name"], self.sheet["counters"][key]["value"])
            for key, row in self.house["counters"].items()
        }

    def list_stats(self) -> list[DisplayText]:
        """What the GM keeps an eye on. It is as private as the sheet."""
        return [f"{name} {value}" for name, value in self.get_counters().values()]

    def get_death_save_key(self) -> str:
        """The key of a roll that can kill, and is due at once and every game hour."""
        return ""

    def get_tracked_values(self) -> Changes:
        """Return, by path, the wounds and resources whose edits the GM is told of."""
        return {path: value for path, (_name, value) in self.get_counters().items()}

    def normalize_edit(self, before: "SheetRules") -> Changes:
        """Return the changes that the rules add when `before` is edited into this."""
        return {}

    def get_full_recovery(self) -> Changes:
        """Return the changes that clear every wound and state."""
        return {}

    def apply_consequence(self, consequence: Consequence) -> tuple[Changes, RollReport]:
        """Raises Refusal if `consequence` cannot apply to the sheet as it is."""
        raise RuleError(Message("Unknown consequence: {rule}.", rule=consequence.rule))

    def get_daily_changes(self) -> Changes:
        return {}

    def get_hint_cost(self) -> Changes:
        """Raises Refusal if it cannot be paid."""
        return {}

    def get_rulings(self) -> dict[str, RollDefinition]:
        """What the GM can do to the sheet without a die."""
        amount = Number(
            "amount",
            Message("Add or subtract"),
            None,
            -BIG,
            BIG,
            help="+2, -3",
            required=True,
        )
        return {
            path: RollDefinition(name, str(value), [amount], partial(self._count, path))
            for path, (name, value) in self.get_counters().items()
        }

    def _count(self, path: str, options: Options) -> Attempt:
        name, before = self.get_counters()[path]
        amount = options["amount"]
        if not amount or abs(before + amount) > BIG:
            raise RuleError(Message("Say how much to add or subtract."))
        report = RollReport(
            name,
            outcome=format_signed(amount),
            notes=(f"{before} → {before + amount}",),
        )
        return Attempt(FixedResult(report), {path: before + amount})
