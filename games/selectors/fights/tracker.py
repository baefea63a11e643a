"""All that a page shows of a fight. What the viewer may not see is not in it."""
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.access.visibility import select_visible_fights
from games.models.fights import Exit, Fight, Phase
from games.models.scenes import Scene
from games.selectors.fights.turn_order import CombatantState, list_combatant_states
from games.selectors.sheets.roll_selection import RollSelection
from rules.combat import Fighter
from rules.text import DisplayText, format_message


@dataclass(frozen=True)
class Line:
    id: str
    character_id: str
    name: str
    is_ally: bool
    is_hidden: bool
    is_up: bool
    is_out: bool
    note: str
    states: list[DisplayText]
    actions_left: list[DisplayText]
    due_at: datetime | None
    numbers: list[DisplayText]
    # The rest is for the GM and the character's player.
    step: int | None = None
    orders: str = ""
    ordered_action: str = ""
    # Whether ending its turn ends that of others, who act as one with it.
    ends_squad: bool = False


@dataclass(frozen=True)
class Tracker:
    fight: Fight
    lines: list[Line]


def _describe_ordered_action(place: CombatantState, others: list[Fighter]) -> str:
    typed = place.combatant.ordered_action
    if not typed:
        return ""
    pick = RollSelection(place.fighter.actions(others), typed).pick
    target = [other.name for other in others if other.id in typed.values()]
    return " → ".join([format_message(pick.label, gettext), *target]) if pick else ""


def _build_line(
    viewer: Viewer, place: CombatantState, others: list[Fighter], groups_up: list[str]
) -> Line:
    combatant, fighter = place.combatant, place.fighter
    is_up = combatant.phase == Phase.UP
    is_mine = viewer.is_gm or fighter.id in viewer.character_ids
    shows_numbers = is_mine or combatant.character.campaign_character.shows_numbers
    exit_: list[DisplayText] = (
        [str(Exit(combatant.exit).label)] if combatant.exit else []
    )
    return Line(
        combatant.pk,
        fighter.id,
        fighter.name,
        combatant.is_ally,
        combatant.is_hidden,
        is_up,
        is_out=bool(combatant.exit) or fighter.is_down,
        note=combatant.note,
        states=[
            *exit_,
            *fighter.character.list_states(),
            *fighter.list_stances(others),
        ],
        actions_left=fighter.list_remaining_actions() if is_up else [],
        due_at=getattr(combatant, "due_at"),
        numbers=fighter.character.list_stats() if shows_numbers else [],
        step=combatant.step if is_mine else None,
        orders=combatant.orders if is_mine else "",
        ordered_action=_describe_ordered_action(place, others) if is_mine else "",
        ends_squad=viewer.is_gm and is_up and groups_up.count(combatant.group) > 1,
    )


@compile_query
def _select_fights(viewer: Viewer, **lookup: str) -> QuerySet[Fight]:
    return select_visible_fights(viewer).filter(**lookup).select_related("scene")


def list_trackers(viewer: Viewer, **lookup: str) -> list[Tracker]:
    fights = _select_fights(viewer, **lookup)
    places = list_combatant_states(viewer, fight__in=[fight.pk for fight in fights])
    found = []
    for fight in fights:
        own = [place for place in places if place.combatant.fight_id == fight.pk]
        others = [place.fighter for place in own if place.is_in_play]
        up = [p.combatant.group for p in own if p.combatant.phase == Phase.UP]
        found.append(Tracker(fight, [_build_line(viewer, p, others, up) for p in own]))
    return found


def get_tracker(viewer: Viewer, scene: Scene) -> Tracker | None:
    # A scene comes with its fight, so a page without one makes no query for it.
    found = list_trackers(viewer, pk=scene.pk) if hasattr(scene, "fight") else []
    return found[0] if found else None
