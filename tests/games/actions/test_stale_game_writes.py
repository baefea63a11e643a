"""Rolls, rulings and fight actions whose viewer was read before a concurrent write."""
import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.merge import Edit
from games.access.scene_context import SceneContext
from games.actions.dice.rolls import roll_dice
from games.actions.fights import combatant_actions as acting
from games.actions.fights import management as directing
from games.actions.fights.clock import advance_clock
from games.actions.fights.joining import Squad, add_combatants
from games.actions.members.membership import change_role, remove_member
from games.actions.roll_requests.answering import roll_for_request, set_request_outcome
from games.actions.roll_requests.requesting import Request, call_for_roll
from games.actions.roster.characters import transfer_character
from games.actions.rulings.rolls import overrule_roll
from games.actions.rulings.sheets import apply_sheet_ruling
from games.actions.rulings.withdrawing import withdraw_roll
from games.actions.sheets.editing import save_sheet
from games.actions.sheets.house_rules import save_house_rules
from games.actions.sheets.notes import save_notes
from games.actions.sheets.rolling import roll_from_sheet
from games.models.members import Role
from games.models.scenes import Scene
from rules.dice.parser import parse
from tests.games.gm_steps import (
    HOUR,
    build_roll_form,
    get_combatant,
    request_roll,
    start_fight,
)

WILL = "bonus:will"
NO_EDIT = Edit({}, {})


@pytest.fixture
def fight_table(table):
    table.guard_id = start_fight(table)
    table.call = request_roll(table, pick=WILL).call
    table.roll = table.player.roll_notation().roll
    table.ruan = get_combatant(table, "Ruan")
    return table


GM_WRITES = {
    "call": lambda t, viewer: call_for_roll(
        viewer, t.scene, Request([t.player.voice], build_roll_form(WILL, {}))
    ),
    "decide": lambda t, viewer: set_request_outcome(
        SceneContext(viewer, t.scene), t.call, t.player.voice, succeeds=True
    ),
    "withdraw": lambda t, viewer: withdraw_roll(viewer, t.roll, reason="Mistake"),
    "rule_on_roll": lambda t, viewer: overrule_roll(viewer, t.roll, reason="A cost"),
    "rule_on_sheet": lambda t, viewer: apply_sheet_ruling(
        SceneContext(viewer, t.scene),
        t.player.campaign_character,
        build_roll_form("damage", {"amount": 1}),
    ),
    "muster": lambda t, viewer: add_combatants(viewer, t.scene, [Squad(t.guard_id)]),
    "clock": lambda t, viewer: advance_clock(viewer, t.scene, by=HOUR, seen=0),
    "give_turn": lambda t, viewer: directing.assign_turn(viewer, t.ruan, t.ruan.step),
    "end_fight": lambda t, viewer: directing.end_fight(viewer, t.ruan.fight),
    "house_rules": lambda t, viewer: save_house_rules(viewer, NO_EDIT),
}
STORY_WRITES = {
    "roll": lambda t, viewer: roll_dice(
        viewer, t.scene, voice=t.player.voice, throws=parse("1d6")
    ),
    "check": lambda t, viewer: roll_from_sheet(
        viewer, t.scene, voice=t.player.voice, typed=build_roll_form(WILL, {})
    ),
    "answer": lambda t, viewer: roll_for_request(
        SceneContext(viewer, t.scene), t.call, t.player.voice, {}
    ),
    "act": lambda t, viewer: acting.perform_combat_action(
        viewer, t.ruan, build_roll_form("move", {}), step=t.ruan.step, ends_turn=True
    ),
}
PLAYER_WRITES = STORY_WRITES | {
    "end_turn": lambda t, viewer: acting.end_turn(viewer, t.ruan, t.ruan.step),
    "position": lambda t, viewer: acting.set_note(viewer, t.ruan, "By the door"),
    "sheet": lambda t, viewer: save_sheet(viewer, t.player.campaign_character, NO_EDIT),
    "notes": lambda t, viewer: save_notes(
        viewer, t.player.campaign_character, NO_EDIT, of_gm=False
    ),
}


def assert_all_raise(error_type, writes, table, stale_viewer):
    for write in writes.values():
        with pytest.raises(error_type):
            write(table, stale_viewer)


def test_a_demoted_co_gm_cannot_write(fight_table):
    stale_viewer = fight_table.co_gm.viewer
    change_role(fight_table.gm.viewer, fight_table.co_gm.member, role=Role.PLAYER)
    assert_all_raise(PermissionDenied, GM_WRITES, fight_table, stale_viewer)


def test_a_removed_player_cannot_write(fight_table):
    stale_viewer = fight_table.player.viewer
    remove_member(fight_table.gm.viewer, fight_table.player.member)
    assert_all_raise(Http404, PLAYER_WRITES, fight_table, stale_viewer)


def test_the_previous_player_of_a_character_cannot_write(fight_table):
    table, stale_viewer = fight_table, fight_table.player.viewer
    new_player = table.other_player.member
    transfer_character(
        table.gm.viewer, table.player.campaign_character, player=new_player
    )
    assert_all_raise(PermissionDenied, PLAYER_WRITES, table, stale_viewer)


@pytest.mark.parametrize("write", STORY_WRITES.values(), ids=STORY_WRITES)
def test_a_closed_scene_takes_no_roll(fight_table, write):
    Scene.objects.filter(pk=fight_table.scene.pk).update(is_closed=True)
    with pytest.raises(PermissionDenied, match="closed"):
        write(fight_table, fight_table.player.viewer)
