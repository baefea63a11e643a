"""A campaign's house rules: aptitudes or skills, extra feats, counters, options."""

from django.conf import settings
from django.utils.translation import gettext, override

from characters.merge import NEW_ROW, Edit
from characters.rulebook import Rulebook, serialize_document
from games.access.permissions import require_gm
from games.access.viewer import Viewer
from games.actions.locking import lock_and_reload
from games.selectors.sheets.house_rules import (
    check_house_rules,
    get_house_schema,
    get_rulebook,
)
from rules.schema import Document, Table
from rules.system import System
from rules.text import normalize_name


def _get_default_ids(system: System) -> dict[tuple[str, str], str]:
    """The system's own rows, by section and by their name in any language."""
    ids = {}
    for language, _name in settings.LANGUAGES:
        with override(language):
            house = system.build_default_house(gettext)
        for table in (
            s for s in system.get_house_schema(house) if isinstance(s, Table)
        ):
            for key, row in house[table.key].items():
                ids[table.key, normalize_name(row["name"])] = key
    return ids


def _apply_default_ids(rulebook: Rulebook, mine: Document) -> Document:
    """A skill that is added back gets the id that sheets and feats know it by."""
    usual = _get_default_ids(rulebook.system)
    house: Document = {}
    for section, rows in mine.items():
        named = house.setdefault(section, {})
        for key, row in rows.items():
            if key.startswith(NEW_ROW):
                known = usual.get((section, normalize_name(row["name"])), key)
                is_free = known not in rows and known not in named
                if is_free and rulebook.house[section].get(known, row) == row:
                    key = known
            named[key] = row
    return house


def save_house_rules(viewer: Viewer, edit: Edit) -> None:
    with lock_and_reload(viewer) as viewer:
        require_gm(viewer)
        campaign = viewer.campaign
        rulebook = get_rulebook(campaign)
        schema = get_house_schema(rulebook)
        edit = Edit(edit.base, _apply_default_ids(rulebook, edit.mine))
        house = edit.apply_to(
            rulebook.house, schema, lambda new: check_house_rules(schema, new)
        )
        campaign.house_rules = serialize_document(house)
        campaign.save(update_fields=["house_rules"])
