from functools import partial

from rules import common
from rules.dice.parser import adjust
from rules.difficulty import Difficulty, parse_difficulty
from rules.fields import LongText, Number, Text
from rules.freeform.saved_roll import NAMED_NUMBER, SavedRoll, fill_in
from rules.schema import Document, FieldErrors, Group, Schema, Table
from rules.sheet_rules import Attempt, Derived, Options, RollDefinition, SheetRules
from rules.text import Message, RuleError, normalize_name

_VALUE = Number("value", Message("Value"), 0, -common.BIG, common.BIG)
NOTATION = Text("notation", Message("Dice"), max_length=200, required=True)
# Few enough to keep from a pool, and enough to be a pool that is kept from.
_STAND_INS = (2, 10)
_OPTIONS = (
    Number("modifier", Message("Modifier"), None, -999, 999),
    Difficulty("difficulty", Message("Difficulty"), unopposed_only=True),
)


class Character(SheetRules):
    @classmethod
    def get_schema(cls, house: Document) -> Schema:
        maximum = Number("maximum", Message("Maximum"), None, 0, common.BIG)
        return [
            Group(
                "text",
                Message("Sheet"),
                [LongText("text", Message("Text"), max_length=30_000)],
            ),
            Table("numbers", Message("Numbers"), [common.NAME, _VALUE], max_rows=150),
            Table(
                "own_counters", Message("Own counters"), [common.NAME, _VALUE, maximum]
            ),
            common.build_counters_table(house),
            Table(
                "rolls",
                Message("Saved rolls"),
                [common.NAME, NOTATION],
                Message(
                    "Name a number or a counter in braces: {example}", example="2d6+{…}"
                ),
            ),
        ]

    def _get_numbers(self) -> dict[str, int]:
        shared = {
            counter["name"]: self.sheet["counters"][key]["value"]
            for key, counter in self.house["counters"].items()
        }
        own = [*self.sheet["own_counters"].values(), *self.sheet["numbers"].values()]
        return shared | {row["name"]: row["value"] for row in own}

    def _build_attempt(self, key: str, options: Options) -> Attempt:
        saved = self.sheet["rolls"][key]
        throws, notes = fill_in(saved["notation"], self._get_numbers())
        difficulty = options["difficulty"]
        target = None if difficulty is None else parse_difficulty(str(difficulty))
        throws = adjust(throws, modifier=options["modifier"] or 0, target=target)
        return Attempt(SavedRoll(saved["name"], throws, notes))

    def _substitute_numbers(self, key: str) -> str:
        throws, _notes = fill_in(
            self.sheet["rolls"][key]["notation"], self._get_numbers()
        )
        return ", ".join(map(str, throws))

    def get_counters(self) -> dict[str, tuple[str, int]]:
        return super().get_counters() | {
            f"own_counters.{key}.value": (row["name"], row["value"])
            for key, row in self.sheet["own_counters"].items()
        }

    def get_picks(self) -> dict[str, RollDefinition]:
        return {
            f"roll:{key}": RollDefinition(
                saved["name"],
                "",
                _OPTIONS,
                partial(self._build_attempt, key),
                can_oppose="," not in NAMED_NUMBER.sub("", saved["notation"]),
            )
            for key, saved in self.sheet["rolls"].items()
        }

    def get_call_keys(self) -> dict[str, str]:
        """Match by current name: a row's id keeps its first name after a rename."""
        call_keys: dict[str, str] = {}
        for key, saved in self.sheet["rolls"].items():
            call_key = f"roll:{normalize_name(saved['name']).replace(' ', '-')[:80]}"
            if call_key in call_keys:
                call_key += f"#{len(call_keys)}"
            call_keys[call_key] = f"roll:{key}"
        return call_keys

    def find_errors(self) -> FieldErrors:
        problems: FieldErrors = {}
        seen = set()
        for section in ("numbers", "own_counters"):
            for key, row in self.sheet[section].items():
                if normalize_name(row["name"]) in seen:
                    problems[f"{section}.{key}.name"] = Message(
                        "This name is used twice."
                    )
                seen.add(normalize_name(row["name"]))
        for key in self.sheet["rolls"]:
            if fault := self._find_error(self.sheet["rolls"][key]["notation"]):
                problems[f"rolls.{key}.notation"] = fault
        return problems

    def _find_error(self, notation: str) -> Message | None:
        """A pool that has run down to no dice must not stop the sheet being saved."""
        numbers, faults = self._get_numbers(), []
        for values in (numbers, *(dict.fromkeys(numbers, n) for n in _STAND_INS)):
            try:
                fill_in(notation, values)
                return None
            except RuleError as refusal:
                faults.append(refusal.reason)
        return faults[0]

    def derive_values(self) -> dict[str, Derived]:
        derived = {}
        for key in self.sheet["rolls"]:
            try:
                derived[f"rolls.{key}"] = Derived(self._substitute_numbers(key))
            except RuleError as refusal:
                derived[f"rolls.{key}"] = Derived(refusal.reason)
        return derived
