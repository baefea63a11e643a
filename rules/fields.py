"""The kinds of value on a sheet. Each reads what a form sends and what a file holds."""
import re
from dataclasses import dataclass, field
from typing import Any, ClassVar, Mapping, NamedTuple

from rules.text import DisplayText, Message, RuleError, format_signed, normalize_signs

ID_PATTERN = re.compile(r"[\w:-]{1,80}")


@dataclass(frozen=True, kw_only=True)
class _Options:
    help: DisplayText = ""
    required: bool = False
    # An option, such as a difficulty, that an opposed roll has no use for.
    unopposed_only: bool = False
    # In a row, the value of the first field that makes this one worth showing.
    only_for: str = ""


@dataclass(frozen=True)
class Field(_Options):
    key: str
    label: DisplayText
    default: Any = ""
    # Which control draws it.
    widget: ClassVar[str] = "text"

    def read(self, form_data: Mapping[str, Any], name: str) -> Any:
        """Return the value of the control `name` in `form_data`, or the default."""
        return self.clean(form_data[name]) if name in form_data else self.default

    def clean(self, raw: Any) -> Any:
        if isinstance(raw, str):
            raw = raw.replace("\r\n", "\n").strip()
        if raw is None or raw == "":
            if self.required:
                raise RuleError(Message("This cannot be empty."))
            return self.empty
        return self.parse(raw)

    @property
    def empty(self) -> Any:
        return self.default

    def parse(self, raw: Any) -> Any:
        raise NotImplementedError

    def describe(self, value: Any) -> DisplayText:
        return "—" if value in (None, "") else str(value)


@dataclass(frozen=True)
class Text(Field):
    max_length: int = 80

    def parse(self, raw: Any) -> str:
        # No database stores a null, and half of a surrogate pair is not UTF-8.
        if not isinstance(raw, str) or re.search("[\0\ud800-\udfff]", raw):
            raise RuleError(Message("This must be text."))
        if len(raw) > self.max_length:
            raise RuleError(
                Message("At most {limit} characters.", limit=self.max_length)
            )
        # A one-line control would drop the break, and so seem to edit the value.
        return raw if self.widget == "long" else raw.replace("\n", " ")


@dataclass(frozen=True)
class LongText(Text):
    max_length: int = 10_000
    widget = "long"


@dataclass(frozen=True)
class Number(Field):
    """With a default of None, empty stays empty: the total that nobody typed."""

    default: int | None = 0
    low: int = -99
    high: int = 99
    widget = "number"

    def parse(self, raw: Any) -> int:
        # A space can follow the sign or group thousands, but `1 2` is not 12.
        text = re.sub(r"(?<=[+-])\s+|\s(?=[0-9]{3}\b)", "", normalize_signs(str(raw)))
        if not re.fullmatch(r"[+-]?[0-9]{1,10}(\.0)?", text) or not (
            self.low <= float(text) <= self.high
        ):
            raise RuleError(
                Message(
                    "A whole number from {low} to {high}.", low=self.low, high=self.high
                )
            )
        return int(float(text))


@dataclass(frozen=True)
class Metres(Number):
    def parse(self, raw: Any) -> int:
        return super().parse(
            re.sub(r"(?i)\s?m(etros?|etres?|eters?)?\.?$", "", str(raw))
        )


@dataclass(frozen=True)
class Flag(Field):
    default: bool = False
    # Offered only while the rules allow it.
    gated: bool = False
    widget = "flag"

    @property
    def empty(self) -> bool:
        return False

    def parse(self, raw: Any) -> bool:
        if raw not in (True, False, "on"):
            raise RuleError(Message("This must be true or false."))
        return bool(raw)

    def describe(self, value: Any) -> DisplayText:
        return Message("yes") if value else Message("no")


@dataclass(frozen=True)
class Choice(Field):
    choices: dict[str, DisplayText] = field(default_factory=dict)
    # The choices are a campaign's own, so a value from another campaign is kept.
    keeps_unknown: bool = False
    widget = "choice"

    def parse(self, raw: Any) -> str:
        is_id = isinstance(raw, str) and ID_PATTERN.fullmatch(raw)
        if not is_id or not (raw in self.choices or self.keeps_unknown):
            choices = ", ".join(filter(None, self.choices))
            raise RuleError(Message("This must be one of: {choices}.", choices=choices))
        return raw

    def describe(self, value: Any) -> DisplayText:
        return self.choices.get(value) or super().describe(value)


class EffectDice(NamedTuple):
    count: int  # type: ignore[assignment]
    sides: int
    flat: int = 0

    @classmethod
    def read(cls, text: str) -> "EffectDice":
        # A space between digits stays, or `1d8 2` would be a die with 82 sides.
        squeezed = re.sub(
            r"\s*([d+-])\s*", r"\1", normalize_signs(text).lower().strip()
        )
        pattern = r"([1-9][0-9]?)?d([1-9][0-9]?|100)([+-][0-9]{1,3})?"
        if not (match := re.fullmatch(pattern, squeezed)):
            raise RuleError(
                Message("Dice and an optional bonus, such as 2d6 or 1d8+1.")
            )
        return cls(int(match[1] or 1), int(match[2]), int(match[3] or 0))

    def __str__(self) -> str:
        return (
            f"{self.count}d{self.sides}{format_signed(self.flat) if self.flat else ''}"
        )


@dataclass(frozen=True)
class Damage(Text):
    def parse(self, raw: Any) -> str:
        return str(EffectDice.read(super().parse(raw)))
