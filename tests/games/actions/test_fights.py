import re

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from games.actions.fights.joining import Squad, add_combatants
from games.actions.roster.characters import create_character
from games.models.fights import Fight
from games.models.roll_requests import Call
from games.models.roster import CampaignCharacter
from games.realtime.frames import REFRESH
from tests.games.gm_steps import (
    add_to_fight,
    add_weapons,
    apply_ruling,
    build_roll_form,
    create_npc,
    get_combatant,
    get_states,
    list_acting,
    list_party,
    list_pending,
    load_dice,
    order,
    roll_answer,
    start_fight,
    submit_action,
    submit_turn_button,
    upload,
)
from tests.games.sheet_steps import find_errors, get_document, get_last_entry
from tests.table import get_text


def end_round(table):
    number = Fight.objects.get().round
    while Fight.objects.get().round == number:
        submit_turn_button(table.gm, "turn-end", list_acting(table)[0])


def test_six_guards_come_from_one_stat_block_with_one_form(table):
    add_weapons(table)
    guard = create_npc(table)
    form = {
        "characters": [table.player.voice],
        f"{guard}-count": 6,
        f"{guard}-hidden": 2,
    }
    with load_dice(10, 19, 18, 3, 2, 17, 1):
        for _click in range(2):
            table.gm.send("fight-join", table.scene.pk, **form)
    assert [name.rstrip(")")[-1] for name in order(table)] == list("12An34B")
    assert order(table, is_hidden=True) == ["Guard (A)", "Guard (B)"]
    submit_action(table.gm, "Ruan", "weapon:knife", 15, 2, at="Guard 1")
    wounded = [
        name
        for name in order(table)
        if get_states(table, get_combatant(table, name).character_id)
    ]
    assert (wounded, get_states(table, guard)) == (["Guard 1"], [])


@pytest.mark.parametrize("hidden", [(), (1,), (3,), (1, 1)])
@pytest.mark.parametrize(
    "waves, names",
    [
        ((1,), ["Guard"]),
        ((1, 2), ["Guard", "Guard 2", "Guard 3"]),
        ((2, 1), ["Guard 1", "Guard 2", "Guard 3"]),
    ],
)
def test_who_is_in_view_does_not_depend_on_who_is_hidden(table, hidden, waves, names):
    add_weapons(table)
    guard, gm = create_npc(table), table.gm.viewer
    add_combatants(gm, table.scene, list_party(table))
    for count in hidden:
        add_combatants(gm, table.scene, [Squad(guard, count, hidden=count)])
    for count in waves:
        add_combatants(
            gm, table.scene, [Squad(guard, count + len(hidden), hidden=len(hidden))]
        )
    assert sorted(order(table, is_hidden=False, is_ally=False)) == names
    assert order(table, character=guard) == ["Guard"] * (waves[0] == 1)
    everyone = order(table, is_ally=False)
    assert len(set(everyone)) == sum(hidden) + sum(waves) + len(waves) * len(hidden)


def test_a_hidden_copy_takes_the_next_number_as_it_comes_into_view(table):
    add_weapons(table)
    add_combatants(
        table.gm.viewer,
        table.scene,
        [*list_party(table), Squad(create_npc(table), 4, 4)],
    )
    submit_turn_button(table.gm, "combatant-reveal", "Guard (D)")
    assert order(table, is_hidden=False, is_ally=False) == ["Guard"]
    submit_action(table.gm, "Guard (C)", "feint", 15, 2, at="Ruan")
    page = table.player.read_page("scene", table.scene.pk)
    assert set(re.findall(r"Guard(?: [\d(]\w?)?", page)) == {"Guard", "Guard 2"}


def test_a_refused_action_leaves_a_hidden_copy_as_it_was(table):
    start_fight(table)
    add_to_fight(table, Squad(create_npc(table, "Sniper"), 2, hidden=2), faces=(3, 2))
    assert submit_action(table.gm, "Sniper (B)", "nothing").status_code == 422
    assert order(table, is_hidden=True) == ["Sniper (A)", "Sniper (B)"]


def test_one_press_ends_the_turn_of_a_squad_and_of_nobody_else(table):
    add_weapons(table)
    squads = Squad(create_npc(table), 3, acts_as_one=True), Squad(
        create_npc(table, "Dog")
    )
    add_to_fight(table, *list_party(table), *squads, faces=(2, 1, 9, 8))
    submit_action(table.gm, "Guard 1", "move")
    assert list_acting(table) == ["Guard 2", "Guard 3", "Dog"]
    assert table.gm.read_page("scene", table.scene.pk).count("End the squad") == 2
    submit_turn_button(table.gm, "turn-end", "Guard 3")
    assert list_acting(table) == ["Dog"]


def test_one_revealed_during_its_squads_turn_shares_it(table):
    add_weapons(table)
    squad = Squad(create_npc(table), 3, hidden=1, acts_as_one=True)
    add_to_fight(table, *list_party(table), squad, faces=(2, 1, 9))
    submit_turn_button(table.gm, "combatant-reveal", "Guard (A)")
    assert list_acting(table) == ["Guard 1", "Guard 2", "Guard 3"]


def test_a_copys_numbers_are_shown_from_its_own_page(table):
    start_fight(table)
    add_to_fight(
        table, Squad(create_npc(table, "Dog", {"defence.total": 37}), 2), faces=(3, 2)
    )
    dog = get_combatant(table, "Dog 2")
    assert reverse("numbers-show", args=[dog.character_id]) in table.gm.read_page(
        "turn", dog.pk
    )
    table.gm.send("numbers-show", dog.character_id)
    assert table.player.read_page("scene", table.scene.pk).count("Defence 37") == 1


@pytest.mark.parametrize("button", ["finish", "act", "note", "end"])
def test_every_button_of_a_turn_keeps_the_position_and_the_orders(table, button):
    start_fight(table)
    ruan = get_combatant(table, "Ruan")
    assert f'name="do" value="{button}"' in table.player.read_page("turn", ruan.pk)
    words = {"note": "Door", "orders": "Hold it"}
    table.player.send("turn", ruan.pk, do=button, step=ruan.step, pick="move", **words)
    ruan.refresh_from_db()
    assert (ruan.note, ruan.orders) == ("Door", "Hold it")
    assert ("Ruan" in list_acting(table)) == (button in ("act", "note"))


def test_a_stale_page_does_not_put_old_orders_back(table):
    start_fight(table)
    ruan = get_combatant(table, "Ruan").pk
    table.player.send("turn", ruan, do="orders", step=0, orders="New")
    assert 'name="seen_orders" value="New"' in table.player.read_page("turn", ruan)
    table.player.send("turn", ruan, do="note", step=0, orders="Old", seen_orders="Old")
    assert get_combatant(table, "Ruan").orders == "New"


def test_a_fight_cannot_start_with_only_hidden_combatants(table):
    add_weapons(table)
    with pytest.raises(ValidationError, match="in view"):
        add_to_fight(table, Squad(create_npc(table), hidden=1), faces=())
    assert not Fight.objects.exists()


def test_consecutive_allies_act_in_any_order(table):
    start_fight(table)
    assert list_acting(table) == ["Ruan", "Hazel"]
    submit_turn_button(table.other_player, "turn-end", "Hazel")
    assert list_acting(table) == ["Ruan"]
    submit_turn_button(table.player, "turn-end", "Ruan")
    assert list_acting(table) == ["Guard"]
    submit_turn_button(table.gm, "turn-end", "Guard")
    assert (Fight.objects.get().round, list_acting(table)) == (2, ["Ruan", "Hazel"])


def test_in_strict_order_only_a_group_acts_together(table):
    add_weapons(table)
    add_to_fight(
        table,
        *list_party(table),
        Squad(create_npc(table), 2, acts_as_one=True),
        faces=(9, 8, 7),
    )
    table.gm.send("fight", table.scene.pk, is_strict="on")
    end_round(table)
    for names in (["Ruan"], ["Hazel"], ["Guard 1", "Guard 2"]):
        assert list_acting(table) == names
        submit_turn_button(table.gm, "turn-end", names[0])


def test_other_systems_have_turns_too(table):
    drone = create_character(table.gm.viewer, is_npc=True, name="Drone")
    add_to_fight(table, *list_party(table), Squad(drone.pk), faces=(20, 5, 10))
    assert "then end the turn" in table.player.read_page(
        "turn", get_combatant(table, "Ruan").pk
    )
    submit_turn_button(table.player, "turn-end", "Ruan")
    assert list_acting(table) == ["Drone"]
    assert f"?voice={drone.pk}" in table.gm.read_page(
        "turn", get_combatant(table, "Drone").pk
    )


def test_reinforcements_above_the_turn_wait_for_the_next_round(table):
    start_fight(table)
    for name in list_acting(table):
        submit_turn_button(table.gm, "turn-end", name)
    add_to_fight(
        table,
        Squad(create_npc(table, "Quick")),
        Squad(create_npc(table, "Slow")),
        faces=(18, 2),
    )
    assert order(table) == ["Ruan", "Quick", "Hazel", "Guard", "Slow"]
    submit_turn_button(table.gm, "turn-end", "Guard")
    assert list_acting(table) == ["Slow"]


def test_an_attack_is_one_card_from_the_roll_to_the_sheet(table):
    guard = start_fight(table, {"defence.threshold": 2})
    before = table.scene.items.count()
    submit_action(table.player, "Ruan", "weapon:knife", 20, 10, 3, 4, at="Guard")
    assert table.scene.items.count() == before + 1
    assert (get_states(table, guard), list_acting(table)) == (
        ["Disabled", "Stunned"],
        ["Hazel"],
    )


def test_a_blow_reaches_an_open_scene_as_a_card_and_a_new_tracker(table, pages):
    start_fight(table)
    pages.open("reader", table.spectator, table.scene)
    frames = pages.capture_frames(
        lambda: submit_action(table.gm, "Guard", "weapon:knife", 15, 2, at="Ruan")
    )
    assert REFRESH in frames["reader"] and "Ruan: Wounded" in "".join(frames["reader"])


def test_a_map_is_pinned_to_the_tracker_until_it_is_removed(table):
    start_fight(table)
    for data, is_pinned in [({"map": upload()}, True), ({"remove_map": "on"}, False)]:
        table.gm.send("fight", table.scene.pk, **data)
        assert (
            "map.webp" in table.player.read_page("scene", table.scene.pk)
        ) == is_pinned


def test_a_repeated_or_stale_action_changes_nothing(table):
    guard = start_fight(table)
    step = get_combatant(table, "Ruan").step
    submit_action(table.player, "Ruan", "weapon:knife", 15, 2, step=step, do="act")
    entries = table.campaign.entries.count()
    assert (
        submit_action(
            table.player, "Ruan", "weapon:knife", step=step, do="act"
        ).status_code
        == 302
    )
    assert "moved on" in find_errors(
        get_text(submit_action(table.player, "Ruan", "move", step=step))
    )
    assert (table.campaign.entries.count(), get_states(table, guard)) == (
        entries,
        ["Wounds: 1"],
    )


@pytest.mark.parametrize("route", ["turn-end", "turn-give", "flee", "combatant-down"])
def test_a_button_works_once(table, route):
    start_fight(table)
    ruan = get_combatant(table, "Ruan")
    presses = [table.gm.send(route, ruan.pk, ruan.step) for _click in range(2)]
    assert [response.status_code for response in presses] == [302, 403]


def test_every_action_and_ruling_on_offer_can_be_previewed(table):
    feats = ("dodge", "startle", "rapid_shot", "power_attack", "double_tap")
    guard = start_fight(table, {f"feats.new:{n}.feat": f for n, f in enumerate(feats)})
    apply_ruling(table, table.player.voice, "damage", amount=60)
    for route, key in [
        ("turn", get_combatant(table, "Guard").pk),
        ("character-rule", guard),
    ]:
        picks = re.findall(r'name="pick" value="(.+?)"', table.gm.read_page(route, key))
        assert picks
        for pick in picks:
            response = table.gm.send(
                route, key, pick=pick, step=0, scene=table.scene.pk
            )
            assert response.status_code == 200
            assert f'value="{pick}" checked' in get_text(response)


def test_a_player_acts_only_on_their_turn(table):
    start_fight(table)
    submit_turn_button(table.player, "turn-end", "Ruan")
    assert "turn" in find_errors(
        get_text(submit_action(table.player, "Ruan", "weapon:knife"))
    )


def test_a_target_that_has_left_is_not_swapped_for_another(table):
    start_fight(table)
    submit_turn_button(table.gm, "surrender", "Guard")
    response = submit_action(table.player, "Ruan", "weapon:knife", at="Guard")
    assert "out of reach" in find_errors(get_text(response))


def test_fleeing_keeps_the_position_that_was_typed(table):
    start_fight(table)
    ruan = get_combatant(table, "Ruan")
    table.player.send("flee", ruan.pk, ruan.step, step=ruan.step, note="Por la esclusa")
    ruan.refresh_from_db()
    assert (ruan.exit, ruan.note) == ("fled", "Por la esclusa")


def test_whoever_flees_has_no_turn_until_brought_back(table):
    start_fight(table)
    submit_turn_button(table.player, "flee", "Ruan")
    end_round(table)
    assert list_acting(table) == ["Hazel"]
    submit_turn_button(table.gm, "turn-give", "Ruan")
    assert list_acting(table) == ["Ruan", "Hazel"]


@pytest.mark.parametrize("is_skipped", [False, True])
def test_a_stun_costs_one_turn_even_a_skipped_one(table, is_skipped):
    guard = start_fight(table, {"defence.threshold": 2})
    submit_action(table.player, "Ruan", "weapon:knife", 15, 2)
    if is_skipped:
        submit_turn_button(table.gm, "turn-end", "Guard")
    submit_turn_button(table.other_player, "turn-end", "Hazel")
    assert (Fight.objects.get().round, get_states(table, guard)) == (
        2,
        ["Badly wounded"],
    )


def test_an_effort_leaves_the_disabled_dying_with_a_save_to_make(table):
    start_fight(table)
    apply_ruling(table, table.player.voice, "state", state="disabled")
    warning = get_text(submit_action(table.player, "Ruan", "weapon:knife"))
    assert "leaves them dying" in warning and 'name="confirmed"' in warning
    submit_action(table.player, "Ruan", "weapon:knife", 2, confirms=True)
    assert get_states(table, table.player.voice) == ["Disabled"]
    end_round(table)
    assert "Dying" in get_states(table, table.player.voice)
    assert list_pending(table) == [("Hazel", "turn"), ("Ruan", "roll")]


def test_first_aid_settles_the_patients_save(table):
    start_fight(table)
    apply_ruling(table, table.player.voice, "damage", amount=60)
    submit_action(table.other_player, "Hazel", "first_aid", 15)
    assert get_states(table, table.player.voice) == ["Disabled", "Unconscious"]
    assert list_pending(table) == [("Guard", "turn")]


def test_a_hidden_combatant_holds_no_turn_and_is_revealed_by_acting(table):
    start_fight(table)
    add_to_fight(table, Squad(create_npc(table, "Sniper"), hidden=1), faces=[17])
    end_round(table)
    assert list_acting(table) == ["Ruan", "Hazel"]
    submit_action(table.gm, "Sniper", "weapon:knife", 2, at="Ruan")
    assert order(table, is_hidden=True) == []


def test_one_in_view_is_moved_past_the_next_in_view(table):
    start_fight(table)
    add_to_fight(table, Squad(create_npc(table, "Sniper"), hidden=1), faces=[17])
    submit_turn_button(table.gm, "combatant-down", "Ruan")
    assert order(table) == ["Sniper", "Hazel", "Ruan", "Guard"]
    submit_turn_button(table.gm, "combatant-up", "Hazel")
    submit_turn_button(table.gm, "combatant-down", "Sniper")
    submit_turn_button(table.gm, "combatant-up", "Guard")
    assert order(table) == ["Hazel", "Sniper", "Guard", "Ruan"]


def test_the_gm_plays_standing_orders_with_one_click(table):
    guard = start_fight(table)
    ruan = get_combatant(table, "Ruan")
    attack = build_roll_form("weapon:knife", {"target": guard})
    table.player.send("turn", ruan.pk, do="orders", step=0, orders="No mercy", **attack)
    assert "Knife → Guard. No mercy" in table.gm.read_page(
        "dashboard", table.campaign.pk
    )
    assert "No mercy" not in table.other_player.read_page("scene", table.scene.pk)
    with load_dice(15, 2):
        submit_turn_button(table.gm, "turn-orders", "Ruan")
    assert (get_states(table, guard), list_acting(table)) == (["Wounds: 1"], ["Hazel"])
    assert table.scene.items.latest("position").stand_in == "gm"
    assert 'value="weapon:knife" checked' in table.player.read_page("turn", ruan.pk)


def test_a_position_can_be_cleared_and_a_stale_page_does_not_put_it_back(table):
    start_fight(table)

    def save(note, seen):
        ruan = get_combatant(table, "Ruan")
        table.player.send("turn", ruan.pk, do="note", step=0, note=note, seen_note=seen)
        return get_combatant(table, "Ruan").note

    assert save("Door", seen="") == "Door"
    page = table.player.read_page("turn", get_combatant(table, "Ruan").pk)
    assert 'name="seen_note" value="Door"' in page
    assert save("", seen="Door") == ""
    assert save("Door", seen="Door") == ""


def test_the_end_of_a_fight_ends_stuns_and_retires_its_copies(table):
    add_weapons(table)
    add_to_fight(
        table, *list_party(table), Squad(create_npc(table), 2), faces=(9, 8, 7, 6)
    )
    apply_ruling(table, table.player.voice, "state", state="stunned")
    table.gm.send("fight-end", table.scene.pk)
    assert (
        order(table),
        list_pending(table),
        get_states(table, table.player.voice),
    ) == (
        [],
        [],
        [],
    )
    retired = CampaignCharacter.objects.filter(is_retired=True).values_list(
        "character__name", flat=True
    )
    assert sorted(retired) == ["Guard 1", "Guard 2"]


def move_clock(table, by, seen=None):
    table.scene.refresh_from_db()
    seen = table.scene.clock if seen is None else seen
    return table.gm.send("clock", table.scene.pk, by=by, seen=seen)


def get_pending_save():
    return Call.objects.get(item__pending_actions__kind="roll").item


def test_a_scenes_clock_moves_once_for_a_repeated_click(table):
    other = table.create_private_scene(table.player)
    assert [move_clock(table, "90 min", 0).status_code for _click in range(2)] == [
        302,
        422,
    ]
    assert get_last_entry(table)["seconds"] == 5_400
    assert "Day 1, 01:30" in table.player.read_page("scene", table.scene.pk)
    assert "Day 1" not in table.player.read_page("scene", other.pk)


def test_the_dying_save_each_full_hour_one_save_at_a_time(table):
    add_weapons(table)
    apply_ruling(table, table.player.voice, "damage", amount=60)
    roll_answer(table.player, get_pending_save(), 10)
    move_clock(table, "40 min")
    assert list_pending(table) == []
    move_clock(table, "80 min")
    roll_answer(table.player, get_pending_save(), 11)
    assert list_pending(table) == [("Ruan", "roll")]
    roll_answer(table.player, get_pending_save(), 11)
    assert (get_states(table, table.player.voice), list_pending(table)) == (
        ["Dead"],
        [],
    )


def test_waiving_one_hourly_save_leaves_the_next(table):
    add_weapons(table)
    apply_ruling(table, table.player.voice, "damage", amount=60)
    move_clock(table, "1 h")
    for left in ([("Ruan", "roll")], []):
        table.gm.send("call-automatic", get_pending_save().pk, table.player.voice)
        assert list_pending(table) == left


def test_a_new_day_restores_daily_uses(table):
    add_weapons(table)
    table.player.update_sheet({"points.intuitions": 2})
    for by, used in [("23 h", 2), ("1 h", 0)]:
        move_clock(table, by)
        assert get_document(table.player)["points"]["intuitions"] == used
