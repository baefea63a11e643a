"""Undo, Withdraw and Overrule revert or replace a card's effects, and roll nothing."""
from random import Random
from unittest.mock import patch

import pytest

from games.access.scene_context import SceneContext
from games.actions.effects.tracker import read_tracker
from games.actions.fights.combatant_actions import build_action_panel
from games.actions.fights.combatant_actions import (
    perform_combat_action as perform_action,
)
from games.actions.fights.joining import Squad
from games.actions.rulings.withdrawing import withdraw_roll
from games.models import Call, CardEffects, Roll
from games.selectors.fights.turn_order import get_turn_order
from games.selectors.sheets.loading import load_sheet
from rules.text import RuleError
from tests.games.gm_steps import (
    add_to_fight,
    add_weapons,
    apply_ruling,
    create_npc,
    get_states,
    list_acting,
    list_party,
    list_pending,
    load_dice,
    request_roll,
    roll_answer,
    start_fight,
    submit_action,
    submit_turn_button,
)
from tests.games.sheet_steps import get_document, get_last_entry
from tests.table import get_text

KNIFE_ATTACK = "weapon:knife"
# With the knife's 1d4, a damage die of 2 stuns or drops such a target.
STUNNED_BY_A_HIT = {"defence.threshold": 1}
DROPPED_BY_A_HIT = {"defence.threshold": -10}


def read_state(table):
    """Every sheet, the tracker, and who must roll or act."""
    gm = table.gm.viewer
    sheets = {
        c.pk: load_sheet(gm, c.pk).document
        for c in table.campaign.campaign_characters.all()
    }
    return sheets, read_tracker(table.scene.pk), list_pending(table)


def get_latest_action(table):
    return table.scene.items.filter(effects__is_follow_up=False).latest("position")


def send_without_dice(table, route, *args, **data):
    with load_dice():
        return table.gm.send(route, *args, **data)


def undo(table, voice, **data):
    number = load_sheet(table.gm.viewer, voice).number
    return send_without_dice(
        table, "character-rule", voice, undo=number, scene=table.scene.pk, **data
    )


def withdraw(table, card, **data):
    return send_without_dice(table, "roll-withdraw", card.pk, reason="Error", **data)


def overrule(table, card, grade, **data):
    return send_without_dice(
        table, "roll-rule", card.pk, grade=grade, reason="No", **data
    )


def test_undoing_an_attack_that_dropped_an_npc_undoes_its_save_too(table):
    guard = start_fight(table, DROPPED_BY_A_HIT)
    before = read_state(table)
    submit_action(table.player, "Ruan", KNIFE_ATTACK, 15, 2, 1, at="Guard")
    assert get_states(table, guard) == ["Dead"]
    preview = table.gm.read_page("character-rule", guard)
    assert "Ruan gets back the turn" in preview and "is withdrawn" in preview
    assert undo(table, guard).status_code == 302
    assert read_state(table) == before
    assert Roll.objects.exclude(withdrawn_because="").count() == 2


def test_undoing_a_stun_gives_back_the_lost_turn_and_stuns_nobody(table):
    guard = start_fight(table, STUNNED_BY_A_HIT)
    submit_turn_button(table.other_player, "turn-end", "Hazel")
    before = read_state(table)
    submit_action(table.player, "Ruan", KNIFE_ATTACK, 15, 2, at="Guard")
    assert read_tracker(table.scene.pk)["round"] == 2
    undo(table, guard)
    assert read_state(table) == before


def test_a_second_undo_goes_further_back(table):
    add_weapons(table)
    ruan, before = table.player.voice, get_document(table.player)
    apply_ruling(table, ruan, "damage", amount=3)
    apply_ruling(table, ruan, "points", amount=1)
    for _undo in range(2):
        undo(table, ruan)
    assert get_document(table.player) == before


def test_withdrawing_returns_the_damage_and_the_action_point_and_is_logged(table):
    start_fight(table)
    before = read_state(table)
    submit_action(
        table.player, "Ruan", KNIFE_ATTACK, 9, 9, 2, at="Guard", action_point="on"
    )
    card = get_latest_action(table)
    preview = table.gm.read_page("roll-withdraw", card.pk)
    assert "1 → 0" in preview and "1 → 2" in preview
    assert withdraw(table, card).status_code == 302
    assert read_state(table) == before
    assert get_last_entry(table)["reverted"] == "wholly"


def test_a_later_change_is_named_and_can_be_undone_first(table):
    start_fight(table)
    before, cards = read_state(table), []
    for person, name in [(table.player, "Ruan"), (table.other_player, "Hazel")]:
        submit_action(person, name, KNIFE_ATTACK, 15, 2, at="Guard")
        cards.append(get_latest_action(table))
    after = read_state(table)
    refusal = get_text(withdraw(table, cards[0]))
    assert f"Guard was changed later, by entries: {cards[1].roll.entry.seq}" in refusal
    assert read_state(table) == after
    for card in reversed(cards):
        assert withdraw(table, card).status_code == 302
    assert read_state(table) == before


def test_going_ahead_leaves_only_what_conflicts(table):
    guard = start_fight(table)
    submit_action(
        table.player, "Ruan", KNIFE_ATTACK, 9, 9, 2, at="Guard", action_point="on"
    )
    card = get_latest_action(table)
    apply_ruling(table, guard, "damage", amount=1)
    assert withdraw(table, card, confirmed="on").status_code == 302
    assert get_states(table, guard) == ["Wounds: 2"]
    assert get_document(table.player)["points"]["left"] == 2


def test_an_answered_save_stands_in_the_way_of_the_attack_that_asked_for_it(table):
    start_fight(table)
    table.player.update_sheet(DROPPED_BY_A_HIT)
    before = read_state(table)
    submit_action(table.gm, "Guard", KNIFE_ATTACK, 15, 2, at="Ruan", do="act")
    attack = get_latest_action(table)
    save = roll_answer(table.player, Call.objects.get().item, 12)
    assert f"Entry {save.roll.entry.seq} answers" in get_text(withdraw(table, attack))
    withdraw(table, save)
    assert ("Ruan", "roll") in list_pending(table)
    withdraw(table, attack)
    assert read_state(table) == before


def test_overruling_a_hit_to_a_miss_removes_the_wound_and_keeps_the_cost(table):
    guard = start_fight(table, STUNNED_BY_A_HIT)
    submit_turn_button(table.other_player, "turn-end", "Hazel")
    before = read_state(table)
    submit_action(
        table.player, "Ruan", KNIFE_ATTACK, 9, 9, 2, at="Guard", action_point="on"
    )
    card = get_latest_action(table)
    assert "What changes with: Failure" in table.gm.read_page("roll-rule", card.pk)
    assert overrule(table, card, "failure").status_code == 302
    assert (get_states(table, guard), list_acting(table)) == ([], ["Guard"])
    assert get_document(table.player)["points"]["left"] == 1
    assert withdraw(table, card).status_code == 302
    assert read_state(table) == before


def test_overruling_a_miss_to_a_hit_uses_the_average_and_hides_the_npcs_numbers(table):
    start_fight(table)
    submit_action(table.gm, "Guard", KNIFE_ATTACK, 2, at="Ruan", do="act")
    overrule(table, get_latest_action(table), "success")
    assert get_states(table, table.player.voice) == ["Wounds: 1"]
    assert "Damage: 2, with the average" in table.gm.read_page("scene", table.scene.pk)
    assert "Damage: 2" not in table.player.read_page("scene", table.scene.pk)


def test_overruling_there_and_back_does_not_roll_the_save_again(table):
    guard = start_fight(table, DROPPED_BY_A_HIT)
    submit_action(table.player, "Ruan", KNIFE_ATTACK, 15, 2, 1, at="Guard")
    card = get_latest_action(table)
    steps = [("failure", []), ("success", ["Dead"]), ("failure", [])]
    for index, (grade, expected) in enumerate(steps):
        assert (
            overrule(table, card, grade, csrfmiddlewaretoken=index).status_code == 302
        )
        assert get_states(table, guard) == expected


def test_overruling_a_called_roll_replaces_its_narration(table):
    call = request_roll(table, outcomes={"success": "Subes", "failure": "Caes"})
    roll = roll_answer(table.player, call, 3)
    overrule(table, roll, "success")
    page = table.player.read_page("scene", table.scene.pk)
    assert "Subes" in page and "Caes" not in page
    withdraw(table, roll)
    assert "Subes" not in table.player.read_page("scene", table.scene.pk)
    assert ("Ruan", "roll") in list_pending(table)


def test_a_death_by_ruling_can_be_overruled(table):
    add_weapons(table)
    ruan = table.player.voice
    apply_ruling(table, ruan, "damage", amount=60)
    call = Call.objects.get()
    assert table.gm.send("call-impossible", call.pk, ruan).status_code == 403
    assert "kills Ruan" in table.gm.read_page("call-confirm", call.pk, ruan)
    table.gm.send("call-confirm", call.pk, ruan)
    assert get_states(table, ruan) == ["Dead"]
    overrule(table, get_latest_action(table), "success")
    assert get_states(table, ruan) == ["Dying", "Unconscious"]


def test_a_card_without_recorded_effects_says_so_and_changes_no_sheet(table):
    guard = start_fight(table)
    submit_action(table.player, "Ruan", KNIFE_ATTACK, 15, 2, at="Guard")
    card = get_latest_action(table)
    CardEffects.objects.all().delete()
    assert "were not recorded" in table.gm.read_page("roll-withdraw", card.pk)
    assert withdraw(table, card).status_code == 302
    assert get_states(table, guard) == ["Wounds: 1"]
    undo(table, guard)
    assert get_states(table, guard) == []


def play_random_action(table, random):
    """Return its card, or None if the rules refused it or nobody has the turn."""
    gm = table.gm.viewer
    places = get_turn_order(SceneContext(gm, table.scene))
    combatants = [place.combatant for place in places if place.combatant.phase == "up"]
    if not combatants:
        return None
    combatant = random.choice(combatants)
    picks = build_action_panel(gm, places, combatant, {}).picks
    key = random.choice(
        [*picks, *(key for key in picks if key.startswith("weapon:"))] * 2
    )
    typed = {"pick": key, "option.action_point": random.choice(["", "", "on"])}
    for option in picks[key].options:
        if option.key == "target":
            typed["option.target"] = random.choice(list(option.choices))
    how = {"ends_turn": random.random() < 0.6, "is_confirmed": True}
    try:
        perform_action(gm, combatant, typed, step=combatant.step, **how)
    except RuleError:
        return None
    return get_latest_action(table)


@pytest.mark.parametrize("seed", range(3))
def test_any_fight_action_and_its_undo_restore_every_sheet_and_the_tracker(table, seed):
    random = Random(seed)
    add_weapons(table)
    sheet = {
        "defence.threshold": 9 - 4 * seed,
        "points.left": 3,
        "weapons.new:2.name": "Pistol",
        "weapons.new:2.damage": "2d6",
        "weapons.new:2.use": "ranged",
        "weapons.new:2.capacity": 3,
        "feats.new:1.feat": "dodge",
        "feats.new:2.feat": "riposte",
    }
    for person in (table.player, table.other_player):
        person.update_sheet(sheet)
    squads = [*list_party(table), Squad(create_npc(table, sheet=sheet), count=3)]
    add_to_fight(table, *squads, faces=(20, 8, 15, 10, 5))
    undone_count = 0
    with patch(
        "games.core.dice_chain.compute_face", lambda *args: random.randint(1, args[-1])
    ):
        for _step in range(30):
            before = read_state(table)
            if not (card := play_random_action(table, random)):
                continue
            with load_dice():
                withdraw_roll(table.gm.viewer, card.roll, reason="Error")
            assert read_state(table) == before
            undone_count += 1
            play_random_action(table, random)
    assert undone_count >= 5
