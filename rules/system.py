"""What a rule system gives the rest of the site. Nothing outside `rules` knows more."""
from dataclasses import dataclass
from typing import Any, Callable, ClassVar, Sequence

from rules.combat import Fighter
from rules.fields import Field, Flag
from rules.grades import Grade
from rules.schema import Document, Schema, clean
from rules.sheet_rules import Options, Rollable, SheetRules, Tick
from rules.text import DisplayText, Translate


def is_rollers_choice(option: Field) -> bool:
    """When the GM calls for a roll, every other option is the GM's."""
    return isinstance(option, Tick) or isinstance(option, Flag) and option.gated


def is_difficulty(option: Field) -> bool:
    return option.unopposed_only and not isinstance(option, Flag)


@dataclass(frozen=True)
class CharacterPreset:
    name: str
    description: str
    # As in a character file. Its texts may be Says, in the taker's language.
    sheet: Document
    is_npc: bool = False


@dataclass(frozen=True)
class Calculator:
    label: DisplayText
    fields: Sequence[Field]
    test: Callable[[Options], Rollable]


class System:
    key: ClassVar[str]
    name: ClassVar[str]
    character: ClassVar[type[SheetRules]]
    fighter: ClassVar[type[Fighter]] = Fighter
    grades: ClassVar[Sequence[Grade]] = (Grade.SUCCESS, Grade.FAILURE)
    ready_made: ClassVar[Sequence[CharacterPreset]]
    calculators: ClassVar[dict[str, Calculator]]
    # The engine's own data, for the tables of the system's reference page.
    reference: ClassVar[dict[str, Any]] = {}

    def get_house_schema(self, house: Document) -> Schema:
        """Given the rules so far, since a feat can name one of their skills."""
        raise NotImplementedError

    def build_default_house(self, translate: Translate) -> Document:
        return clean(self.get_house_schema({}), {})
