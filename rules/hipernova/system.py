from dataclasses import replace

from rules import common
from rules.contest import Contest
from rules.explanation import Term
from rules.fields import Choice, Flag
from rules.grades import Grade
from rules.hipernova import mechanics, outcomes
from rules.hipernova.character import (
    APTITUDE,
    EVERY_APTITUDE,
    STARTING_SPREAD,
    Character,
)
from rules.hipernova.check import Check
from rules.hipernova.options import NARRATIVE, check_from, check_options
from rules.hipernova.ready_made import READY_MADE
from rules.schema import Document, Group, Schema, Table, clean
from rules.sheet_rules import Options
from rules.system import Calculator, System
from rules.text import DisplayText, Message, Translate, format_message

APTITUDES = {
    "vigor": (
        Message("Vigour"),
        Message("Strength, stamina and standing your ground."),
    ),
    "agility": (Message("Agility"), Message("Speed, balance, aim and piloting.")),
    "intellect": (
        Message("Intellect"),
        Message("Knowing things, and working them out."),
    ),
    "perception": (Message("Perception"), Message("Noticing what others miss.")),
    "presence": (Message("Presence"), Message("Persuading, commanding and deceiving.")),
    "technique": (
        Message("Technique"),
        Message("Building, mending and breaking machines."),
    ),
}
_RULES = Group(
    "rules",
    Message("Rules"),
    [
        Choice(
            "check",
            Message("Usual check"),
            "difficulty",
            {
                "difficulty": Message("Against a difficulty"),
                NARRATIVE: Message("Narrative"),
            },
        ),
        Flag("bounds", Message("Modifiers stop at 5 and 18"), True),
        common.HOUSE_TEXT,
    ],
)
_MINE = replace(APTITUDE, key="aptitude", label=Message("Aptitude"), default=3)
_THEIRS = replace(APTITUDE, key="rival", label=Message("The rival's score"), default=2)


def _check(options: Options) -> Check:
    return check_from(Term(options["aptitude"], _MINE.label), options)


def _build_contest(options: Options) -> Contest:
    mine = _check(options | {"ladder": NARRATIVE, "difficulty": None})
    theirs = Check(Term(options["rival"], _MINE.label))
    return Contest(
        (mine, theirs),
        (Message("Your side"), Message("The rival")),
        "hipernova#opposed",
    )


class Hipernova(System):
    key = "hipernova"
    name = "Hipernova"
    character = Character
    grades = tuple(Grade)
    ready_made = READY_MADE
    calculators = {
        "check": Calculator(
            Message("Check"), [_MINE, *check_options(narrative=False)], _check
        ),
        "opposed": Calculator(
            Message("Opposed roll"),
            [_MINE, _THEIRS, *check_options(narrative=True)[2:]],
            _build_contest,
        ),
    }
    reference = {
        "aptitudes": APTITUDES,
        "aptitude": APTITUDE,
        "spread": STARTING_SPREAD,
        "bands": [
            (outcomes.NAMES[name], least) for name, least in outcomes.BANDS.items()
        ],
        "ladder": [
            (name, number, Check(Term(3, ""), number).calculate_success_chance())
            for number, name in outcomes.LADDER.items()
        ],
        "extra_dice": mechanics.EXTRA_DICE,
    }

    def get_house_schema(self, house: Document) -> Schema:
        targets: dict[str, DisplayText] = {EVERY_APTITUDE: Message("Every check")}
        targets |= common.get_names(house, "aptitudes", "aptitude:")
        return [
            _RULES,
            Table("aptitudes", Message("Aptitudes"), [common.NAME, common.HELP]),
            common.build_house_feats_table(
                Message("Talents"), targets, mechanics.MAX_MODIFIER
            ),
            common.HOUSE_COUNTERS,
        ]

    def build_default_house(self, translate: Translate) -> Document:
        aptitudes = {
            key: {
                "name": format_message(name, translate),
                "help": format_message(text, translate),
            }
            for key, (name, text) in APTITUDES.items()
        }
        return clean(self.get_house_schema({}), {"aptitudes": aptitudes})
