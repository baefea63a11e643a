"""A fight's turn state as plain JSON, to compare and to restore."""
from typing import Any

from games.models.fights import Combatant

TRACKED_FIELDS = ("phase", "memory", "exit")
# {"round": int, "combatants": {combatant id: {field: value}}}
TrackerState = dict[str, Any]


def read_tracker(scene_id: str) -> TrackerState | None:
    """Return None if the scene has no fight."""
    combatants = Combatant.objects.filter(fight__pk=scene_id)
    rows = list(combatants.values("pk", "fight__round", *TRACKED_FIELDS))
    if not rows:
        return None
    return {
        "round": rows[0]["fight__round"],
        "combatants": {
            row["pk"]: {field: row[field] for field in TRACKED_FIELDS} for row in rows
        },
    }


def get_changed_ids(before: TrackerState, after: TrackerState) -> list[str]:
    """Return the ids of the combatants in `before` that differ in `after`."""
    later = after["combatants"]
    return [pk for pk, state in before["combatants"].items() if later.get(pk) != state]
