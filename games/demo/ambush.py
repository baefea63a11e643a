"""The fight in «Carga viva». It is left running, once a player has had a turn."""
from dataclasses import replace
from typing import Mapping, Sequence

from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.actions.fights.combatant_actions import (
    build_action_panel,
    leave_orders,
    perform_combat_action,
    set_note,
)
from games.actions.fights.joining import Squad, add_combatants
from games.actions.sheets.editing import export_character, import_character
from games.demo.actor import Actor
from games.models.fights import Fight, Phase
from games.models.scenes import Scene
from games.selectors.fights.turn_order import get_turn_order


def play_ambush(
    gm: Viewer, scene: Scene, party: Sequence[Actor], stalker: Actor
) -> None:
    mother = replace(
        export_character(gm, stalker.campaign_character), name="La madre del CASIOPEA"
    )
    squads = [
        *(Squad(actor.voice, is_ally=True) for actor in party),
        Squad(stalker.voice, count=2, acts_as_one=True),
        Squad(import_character(gm, mother, is_npc=True).pk, hidden=1),
    ]
    add_combatants(gm, scene, squads)
    fight = Fight.objects.get(scene=scene)
    places = ["Tras una grúa", "Junto a la rampa", "En medio del pasillo"]
    for actor, place in zip(party, places):
        set_note(actor.viewer, fight.combatants.get(character=actor.voice), place)
    leave_orders(
        party[-1].viewer,
        fight.combatants.get(character=party[-1].voice),
        "Si alguien nombra el CASIOPEA, me quedo quieta a escuchar.",
        {"pick": "aim"},
    )
    players = {actor.voice: actor.viewer for actor in party}
    while _play_attack(gm, fight, players) not in players:
        pass


def _play_attack(gm: Viewer, fight: Fight, players: Mapping[str, Viewer]) -> str:
    """Whoever has the turn uses their first weapon. Gives their character's id."""
    combatant = fight.combatants.filter(phase=Phase.UP).earliest("position")
    viewer = players.get(combatant.character_id, gm)
    panel = build_action_panel(
        viewer, get_turn_order(SceneContext(viewer, fight.scene)), combatant, {}
    )
    typed = {"pick": next(iter(panel.picks))}
    perform_combat_action(
        viewer, combatant, typed, step=combatant.step, ends_turn=True, is_confirmed=True
    )
    return combatant.character_id
