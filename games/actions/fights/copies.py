"""An NPC's copies. One has a letter while hidden, and a number once it is in view."""
import re
from itertools import count, islice, product
from string import ascii_uppercase
from typing import Collection

from characters.files import Portable
from characters.models import MAX_NAME, Cause
from characters.portraits import copy_of
from characters.sheets import Sheet
from games.access.viewer import Viewer
from games.actions.sheets.editing import import_character
from games.models.fights import Combatant, Fight
from games.models.roster import CampaignCharacter
from games.selectors.sheets.loading import load_sheet
from rules.schema import Document, flatten

_STEM = MAX_NAME - len(" (AA)")
_LETTERED = re.compile(r"(.+) \([A-Z]{1,2}\)")


def _get_combatant_names(fight: Fight, **lookup: bool) -> set[str]:
    found = fight.combatants.filter(**lookup)
    return set(found.values_list("character__name", flat=True))


def _generate_numbered_names(
    name: str, how_many: int, in_view: Collection[str]
) -> list[str]:
    """A lone first one has no number, which would promise a second."""
    stem = name[:_STEM]
    first = 2 if any(each[:_STEM] == stem for each in in_view) else 1
    free = (each for n in count(first) if (each := f"{stem} {n}") not in in_view)
    names = list(islice(free, how_many))
    return [name] if names == [f"{stem} 1"] else names


def _generate_alphabetic_names(
    name: str, how_many: int, taken: Collection[str]
) -> list[str]:
    labels = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]
    names = (f"{name[:_STEM]} ({label})" for label in labels)
    return [each for each in names if each not in taken][:how_many]


def _get_unharmed_document(model: CampaignCharacter, sheet: Sheet) -> Document:
    """Return `sheet` with each value as it was last typed, and no wounds or states."""
    previous = flatten(sheet.rulebook.open("{}").sheet)
    typed_values = dict(previous)
    for cause, stored in model.character.versions.order_by("number").values_list(
        "cause", "document"
    ):
        values = flatten(sheet.rulebook.open(stored).sheet)
        if cause in (Cause.EDIT, Cause.IMPORT):
            typed_values |= {
                path: value
                for path, value in values.items()
                if path not in previous or previous[path] != value
            }
        previous = values
    changes = {path: typed_values[path] for path in previous if path in typed_values}
    return sheet.changed(changes | sheet.character.get_full_recovery())


def _copy(
    viewer: Viewer, model: CampaignCharacter, name: str, *, is_unharmed: bool = True
) -> CampaignCharacter:
    character, sheet = model.character, load_sheet(viewer, model.pk)
    document = _get_unharmed_document(model, sheet) if is_unharmed else sheet.document
    copy = import_character(
        viewer,
        Portable(name, character.description, document),
        is_npc=True,
        portrait=copy_of(character.portrait),
    )
    copy.is_extra, copy.shows_numbers = True, model.shows_numbers
    copy.save(update_fields=["is_extra", "shows_numbers"])
    return copy


def create_copies(
    viewer: Viewer, fight: Fight, model: CampaignCharacter, *, seen: int, hidden: int
) -> list[CampaignCharacter]:
    """Those in view come first, and are who they would be were nobody hidden."""
    name, stem = model.character.name, model.character.name[:_STEM]
    if lurking := fight.combatants.filter(character=model.pk, is_hidden=True).first():
        # It gives way to a copy, since its own name may now be needed in view.
        (label,) = _generate_alphabetic_names(name, 1, _get_combatant_names(fight))
        lurking.character = _copy(viewer, model, label, is_unharmed=False).character
        lurking.save(update_fields=["character"])
    taken = _get_combatant_names(fight)
    has_kin = any(
        re.fullmatch(rf"{re.escape(stem)} (\d+|\([A-Z]+\))", each) for each in taken
    )
    # Alone, the NPC fights as itself and keeps its wounds, until they put it down.
    is_down = load_sheet(viewer, model.pk).is_down
    if (seen, hidden) == (0, 1) and not (has_kin or name in taken or is_down):
        return [model]
    names = _generate_numbered_names(
        name, seen, _get_combatant_names(fight, is_hidden=False)
    )
    names += _generate_alphabetic_names(name, hidden, taken)
    return [
        model if each == name and not is_down else _copy(viewer, model, each)
        for each in names
    ]


def assign_number(combatant: Combatant) -> None:
    """Call just before a hidden one comes into view."""
    character = combatant.character
    lettered = _LETTERED.fullmatch(character.name)
    if lettered and character.campaign_character.is_extra:
        in_view = _get_combatant_names(combatant.fight, is_hidden=False)
        (character.name,) = _generate_numbered_names(lettered[1], 1, in_view)
        character.save(update_fields=["name"])
