from dataclasses import replace

from rules import common
from rules.dice.parser import parse
from rules.freeform.character import NOTATION, Character
from rules.freeform.saved_roll import SavedRoll
from rules.schema import Document, Group, Schema
from rules.sheet_rules import Options
from rules.system import Calculator, CharacterPreset, System
from rules.text import Message, RuleError, translatable


def _build_sheet(agility: int, intellect: int, health: int) -> Document:
    """Its numbers have short names that read the same in either language."""
    return {
        "numbers": [
            {"name": "AGI", "value": agility},
            {"name": "INT", "value": intellect},
        ],
        "own_counters": [
            {"name": Message("Health"), "value": health, "maximum": health}
        ],
        "rolls": [
            {"name": Message("Agility"), "notation": "2d6+{AGI}"},
            {"name": Message("Intellect"), "notation": "2d6+{INT}"},
        ],
    }


def _build_custom_roll(options: Options) -> SavedRoll:
    throws = parse(options["notation"])
    if len(throws) > 1:
        raise RuleError(Message("The odds are for one roll at a time."))
    return SavedRoll("", throws)


class Freeform(System):
    key = "freeform"
    name = translatable("Free-form")
    character = Character
    ready_made = [
        CharacterPreset(
            "Pía Montalbán",
            translatable("A rooftop messenger who reads everything that she delivers."),
            _build_sheet(2, 0, 8),
        ),
        CharacterPreset(
            "Evaristo Lund",
            translatable(
                "A mapmaker, banned from two cities for drawing them correctly."
            ),
            _build_sheet(-1, 3, 6),
        ),
        CharacterPreset(
            translatable("Hired thug"),
            translatable("Paid by the hour, and aware of it."),
            _build_sheet(1, -1, 5),
            is_npc=True,
        ),
    ]
    calculators = {
        "notation": Calculator(
            Message("Any dice"),
            [replace(NOTATION, default="2d6+1 >= 8")],
            _build_custom_roll,
        )
    }

    def get_house_schema(self, house: Document) -> Schema:
        return [
            Group("rules", Message("Rules"), [common.HOUSE_TEXT]),
            common.HOUSE_COUNTERS,
        ]
