"""What a player says about a check, in the composer or in the calculator."""
import re
from dataclasses import dataclass
from typing import Any

from rules.explanation import Term, Terms
from rules.fields import Choice, Field, Flag, Number, Text
from rules.hipernova.check import Check
from rules.hipernova.outcomes import LADDER, USUAL_DIFFICULTY
from rules.sheet_rules import Options
from rules.text import DisplayText, Message, RuleError, format_signed, normalize_signs

NARRATIVE = "narrative"
LEAN = (
    Flag("advantage", Message("Advantage")),
    Flag("disadvantage", Message("Disadvantage")),
)


@dataclass(frozen=True)
class SignedList(Text):
    """Numbers as in `+2, -1` or, after the letter d, dice as in `+d6 -1d4`."""

    default: Any = ()
    letter: str = ""

    def parse(self, raw: Any) -> Any:
        text = normalize_signs(super().parse(raw)).lower()
        one = rf"([+-]?)\s*{'1?d' if self.letter else ''}([0-9]{{1,2}})(?![0-9])"
        if re.sub(one, "", text).strip(" ,;"):
            raise RuleError(
                Message("Write them like this: {example}", example=self.help)
            )
        return tuple(int(sign + digits) for sign, digits in re.findall(one, text))

    def describe(self, value: Any) -> DisplayText:
        return ", ".join(f"{format_signed(n)[0]}{self.letter}{abs(n)}" for n in value)


def check_options(*, narrative: bool) -> list[Field]:
    # Only the GM declares a check automatic, so Common is not offered.
    ladder: dict[str, DisplayText] = {
        str(number): Message("{name} {number}", name=name, number=number)
        for number, name in LADDER.items()
        if number
    }
    default = NARRATIVE if narrative else str(USUAL_DIFFICULTY)
    choices: dict[str, DisplayText] = {
        NARRATIVE: Message("None: narrative check"),
        **ladder,
    }
    return [
        Choice("ladder", Message("Difficulty"), default, choices, unopposed_only=True),
        Number(
            "difficulty", Message("Or another number"), None, 1, 99, unopposed_only=True
        ),
        SignedList("modifiers", Message("Modifiers"), help="+2, -1"),
        SignedList("extra_dice", Message("Extra dice"), help="+d6, -d4", letter="d"),
        *LEAN,
    ]


def check_from(
    aptitude: Term, options: Options, talents: Terms = (), *, bounded: bool = True
) -> Check:
    rung = None if options["ladder"] == NARRATIVE else int(options["ladder"])
    typed = tuple(Term(value, Message("Modifier")) for value in options["modifiers"])
    return Check(
        aptitude,
        options["difficulty"] or rung,
        talents + typed,
        tuple(options["extra_dice"]),
        options["advantage"],
        options["disadvantage"],
        bounded,
    )
