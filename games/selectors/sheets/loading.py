"""Loads character sheets under their campaign's house rules."""
from typing import Collection

from characters.sheets import Sheet
from games.access.viewer import Viewer
from games.selectors.sheets.house_rules import get_rulebook


def load_sheet(viewer: Viewer, character_id: str, number: int | None = None) -> Sheet:
    """For a character that `access_sheet` gave, or that the viewer speaks as."""
    return Sheet.load(get_rulebook(viewer.campaign), character_id, number)


def load_sheets(viewer: Viewer, character_ids: Collection[str]) -> dict[str, Sheet]:
    return Sheet.load_many(get_rulebook(viewer.campaign), character_ids)
