"""A difficulty for any dice: a number to reach at least, or at most."""
import re
from dataclasses import dataclass
from typing import Any, Mapping

from rules.common import BIG
from rules.dice.expression import Target
from rules.fields import Field
from rules.text import DisplayText, Message, RuleError, normalize_signs

AT_LEAST, AT_MOST = ">=", "<="
COMPARISON_LABELS: dict[str, DisplayText] = {
    AT_LEAST: Message("At least"),
    AT_MOST: Message("At most"),
}
_SIGNS = {
    "+": AT_LEAST,
    "≥": AT_LEAST,
    ">=": AT_LEAST,
    "-": AT_MOST,
    "≤": AT_MOST,
    "<=": AT_MOST,
}
_PATTERN = re.compile(r"([<>]=|[≥≤])? ?([+-]? ?[0-9]{1,10}) ?([+-])?")


def parse_difficulty(text: str, comparison: str = AT_LEAST) -> Target:
    """Parse `15`, `15+`, `65-` or `<= 65`. A sign in `text` overrides `comparison`."""
    match = _PATTERN.fullmatch(" ".join(normalize_signs(text).split()))
    if not match or match[1] and match[3]:
        raise RuleError(
            Message("Write a number, 15+ for at least, or 65- for at most.")
        )
    number = int(match[2].replace(" ", ""))
    if abs(number) > BIG:
        raise RuleError(
            Message("A whole number from {low} to {high}.", low=-BIG, high=BIG)
        )
    return Target(_SIGNS.get(match[1] or match[3], comparison), number)


def format_target(target: Target) -> str:
    return str(target).replace(AT_LEAST, "≥").replace(AT_MOST, "≤")


@dataclass(frozen=True)
class Difficulty(Field):
    """Its value is None, or a text that `parse_difficulty` reads, such as `≤ 65`."""

    default: Any = None

    widget = "difficulty"

    def read(self, form_data: Mapping[str, Any], name: str) -> str | None:
        text = str(form_data.get(name, "")).strip()
        is_at_most = form_data.get(f"{name}.comparison") == AT_MOST
        comparison = AT_MOST if is_at_most else AT_LEAST
        return format_target(parse_difficulty(text, comparison)) if text else None
