"""A fight's combatants, each with its sheet and the rules' view of it."""
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from characters.compiled_query import compile_query
from characters.sheets import Sheet
from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.access.visibility import select_visible_combatants
from games.models.fights import Combatant
from games.models.pending_actions import PendingAction, PendingActionKind
from games.selectors.sheets.loading import load_sheets
from rules.combat import Fighter


@dataclass(frozen=True)
class CombatantState:
    combatant: Combatant
    sheet: Sheet

    @property
    def fighter(self) -> Fighter:
        combatant, character = self.combatant, self.combatant.character
        return self.sheet.rulebook.system.fighter(
            character.pk,
            character.name,
            self.sheet.character,
            combatant.memory,
            combatant.is_ally,
            character.campaign_character.has_hidden_stats,
        )

    @property
    def is_in_play(self) -> bool:
        return not (self.combatant.is_hidden or self.combatant.exit)


@compile_query
def _select_combatants(viewer: Viewer, **lookup: Any) -> QuerySet[Combatant]:
    turns = PendingAction.objects.filter(
        scene=OuterRef("fight"),
        character=OuterRef("character"),
        kind=PendingActionKind.TURN,
    )
    return (
        select_visible_combatants(viewer)
        .filter(**lookup)
        .select_related("character__campaign_character")
        .annotate(due_at=Subquery(turns.values("due_at")[:1]))
        .order_by("position")
    )


def list_combatant_states(viewer: Viewer, **lookup: Any) -> list[CombatantState]:
    """Those whom the viewer sees, in acting order."""
    found = _select_combatants(viewer, **lookup)
    sheets = load_sheets(viewer, [combatant.character_id for combatant in found])
    return [
        CombatantState(combatant, sheets[combatant.character_id]) for combatant in found
    ]


def get_turn_order(scene_context: SceneContext) -> list[CombatantState]:
    return list_combatant_states(scene_context.viewer, fight=scene_context.scene.pk)


def get_combatant_state(
    scene_context: SceneContext, combatant: Combatant
) -> CombatantState:
    (place,) = list_combatant_states(scene_context.viewer, pk=combatant.pk)
    return place
