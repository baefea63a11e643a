"""The story and the sheets agree: copies, challenges, hidden difficulties and edits."""
import pytest
from django.core.exceptions import ValidationError

from games.actions.fights.joining import Squad
from games.actions.fights.management import end_fight
from games.actions.pending_actions.lifecycle import NOBODY
from games.actions.roster.characters import create_character
from games.models import Fight, StandingSuccess
from games.selectors.sheets.loading import load_sheet
from tests.games.gm_steps import (
    add_to_fight,
    add_weapons,
    apply_ruling,
    create_npc,
    get_combatant,
    get_entry,
    get_states,
    list_acting,
    list_pending,
    load_dice,
    request_roll,
    roll_answer,
    start_fight,
    submit_action,
)
from tests.games.sheet_steps import (
    get_document,
    get_last_entry,
    play_under,
    set_house_rules,
)
from tests.games.writing_steps import compose, edit, list_notices, wrap_secret
from tests.table import get_text

WILL = "bonus:will"


def save_sheet(person, values, voice=None):
    response = person.send("sheet-edit", voice or person.voice, save="", **values)
    assert response.status_code == 302


@pytest.mark.parametrize("count, name", [(1, "Guard"), (2, "Guard 1")])
def test_an_npc_that_died_alone_comes_back_as_unharmed_copies(table, count, name):
    guard = start_fight(table, {"defence.threshold": -10})
    submit_action(table.player, "Ruan", "weapon:knife", 15, 2, 1, at="Guard")
    end_fight(table.gm.viewer, Fight.objects.get())
    add_to_fight(table, Squad(guard, count=count), faces=(10, 5)[:count])
    assert get_states(table, guard) == ["Dead"]
    assert get_states(table, get_combatant(table, name).character_id) == []


def test_a_copy_has_its_counters_as_they_were_typed(table):
    set_house_rules(table, {"counters.new:1.name": "Hull", "counters.new:1.start": 10})
    drone = create_character(table.gm.viewer, is_npc=True, name="Drone").pk
    table.gm.update_sheet({"counters.hull.value": 7}, drone)
    apply_ruling(table, drone, "counters.hull.value", amount=-5)
    add_to_fight(table, Squad(drone, count=2), faces=(10, 5))
    copy = load_sheet(table.gm.viewer, get_combatant(table, "Drone 1").character_id)
    assert copy.document["counters"]["hull"]["value"] == 7


@pytest.mark.parametrize("faces, winner", [((18, 3), "Ruan"), ((3, 18), "Hazel")])
def test_the_success_that_stands_after_a_challenge_is_the_winners(table, faces, winner):
    add_weapons(table)
    challenge = table.player.roll_from_sheet(WILL, opponent=table.other_player.voice)
    with load_dice(*faces):
        table.other_player.send("challenge-answer", challenge.pk, pick=WILL, roll="")
    table.gm.send("roll-rule", table.scene.items.latest("position").pk, stands="on")
    assert StandingSuccess.objects.get().character.name == winner


def test_a_challenge_to_the_unconscious_is_refused_or_can_be_withdrawn(table):
    add_weapons(table)
    guard = create_npc(table)
    table.gm.create_post("Alto", voice=guard, expectation=NOBODY)
    challenge = table.player.roll_from_sheet(WILL, opponent=guard, action_point="on")
    apply_ruling(table, guard, "state", state="unconscious")
    with pytest.raises(ValidationError, match="in no state"):
        table.other_player.roll_from_sheet(WILL, opponent=guard)
    assert f"/posts/{challenge.pk}/withdraw/" in table.gm.read_page(
        "dashboard", table.campaign.pk
    )
    table.gm.send("roll-withdraw", challenge.pk, reason="Duerme")
    assert (
        list_pending(table) == [] and get_document(table.player)["points"]["left"] == 2
    )


def test_regaining_control_uses_the_hidden_dc_of_the_fear_save(table):
    add_weapons(table)
    ruan = table.player
    roll_answer(
        ruan, request_roll(table, pick="fear", options={"dc": 22}, is_hidden=True), 15
    )
    panel = get_text(compose(ruan, "scene-odds", pick="recover"))
    assert "option.dc" not in panel and "only the GM knows" in panel
    ruan.update_sheet({"bonuses.will.total": 2})
    for face, expected in [(19, ["Frightened"]), (20, [])]:
        with load_dice(face):
            card = ruan.roll_from_sheet("recover", dc=1)
        assert get_states(table, ruan.voice) == expected
        assert "22" not in str(get_entry(card)["report"]["steps"][0]["target"])
        assert get_document(ruan)["condition"]["fear_dc"] is None


def test_bought_action_points_can_be_spent(table):
    play_under(table, "nsd20")
    for bought, left in [(5, 5), (6, 6), (4, 4)]:
        save_sheet(table.player, {"points.bought": bought})
        assert get_document(table.player)["points"]["left"] == left


def test_a_called_free_form_roll_is_matched_by_its_current_name(table):
    play_under(table, "freeform")
    ruan = table.player
    ruan.update_sheet({"rolls.new:1.name": "Stealth", "rolls.new:1.notation": "1d4"})
    ruan.update_sheet({"rolls.stealth.name": "Climb"})
    ruan.update_sheet({"rolls.new:1.name": "Stealth", "rolls.new:1.notation": "1d12"})
    card = roll_answer(ruan, request_roll(table, pick="roll:stealth"), 7)
    assert get_entry(card)["dice"] == [[12, 7]]


def test_a_state_set_in_the_editor_goes_through_the_fights_rules(table):
    start_fight(table)
    save_sheet(table.gm, {"condition.dying": "on"}, table.player.voice)
    assert get_states(table, table.player.voice) == ["Dying", "Unconscious"]
    assert list_acting(table) == ["Hazel"] and ("Ruan", "roll") in list_pending(table)


def test_a_player_who_unticks_dead_is_seen_by_the_table_and_can_be_undone(table):
    start_fight(table)
    ruan = table.player
    apply_ruling(table, ruan.voice, "state", state="dead")
    save_sheet(ruan, {"condition.dead": ""})
    assert "its player edited the sheet" in table.spectator.read_page(
        "scene", table.scene.pk
    )
    card = table.scene.items.latest("position")
    table.gm.send("roll-withdraw", card.pk, reason="No")
    assert get_states(table, ruan.voice) == ["Dead"]


def test_a_players_change_to_their_points_reaches_the_gms_alone(table):
    start_fight(table)
    table.gm.send("notices")
    before = table.other_player.read_page("scene", table.scene.pk).count("<article")
    save_sheet(table.player, {"background.text": "Piloto"})
    assert not any("has changed" in line for line in list_notices(table.gm))
    for points in (8, 9):
        save_sheet(table.player, {"points.left": points})
    assert (
        sum("has changed wounds or points" in line for line in list_notices(table.gm))
        == 1
    )
    assert (
        table.other_player.read_page("scene", table.scene.pk).count("<article")
        == before
    )


@pytest.mark.parametrize(
    "text, reasons",
    [
        (
            "Corro. **Attack** [[1d20]], then stealth: [[1d20]]",
            ["Attack · then stealth"],
        ),
        ("[[1d6]]", [""]),
        ("[spoiler]Miento [[1d20]][/spoiler] y huyo [[1d6]]", ["… · y huyo"]),
        (
            f"Sonrío {wrap_secret('', 'y robo [[1d20]]')} y saludo [[1d6]]",
            ["y robo", "y saludo"],
        ),
    ],
)
def test_the_words_before_an_inline_roll_are_its_logged_reason(table, text, reasons):
    table.player.create_post(text)
    cards = table.scene.items.exclude(roll=None).order_by("position")
    assert [get_entry(card)["reason"] for card in cards] == reasons


def test_an_edit_cannot_repeat_an_inline_roll(table):
    item = table.player.create_post("Attack [[1d20]], stealth [[1d20]]")
    with pytest.raises(ValidationError, match="only once"):
        edit(table.player, item, "Attack [[1d20 #1.1]], stealth [[1d20 #1.1]]")


@pytest.mark.parametrize(
    "typed, declared, is_success",
    [
        ({"difficulty": "65-"}, "1d100 <= 65", False),
        ({"difficulty": " 65 − "}, "1d100 <= 65", False),
        ({"difficulty": "65", "comparison": "<="}, "1d100 <= 65", False),
        ({"difficulty": "65+", "comparison": "<="}, "1d100 >= 65", True),
        ({"difficulty": "65"}, "1d100 >= 65", True),
    ],
)
def test_a_difficulty_can_be_at_least_or_at_most(table, typed, declared, is_success):
    with load_dice(68):
        compose(table.player, "scene-roll", dice="1d100", **typed)
    entry = get_last_entry(table)
    assert (entry["declared"], entry["result"][0]["success"]) == (
        [declared],
        is_success,
    )


def test_a_called_free_form_roll_can_be_at_most(table):
    play_under(table, "freeform")
    table.player.update_sheet(
        {"rolls.new:1.name": "Spot", "rolls.new:1.notation": "1d100"}
    )
    call = request_roll(table, pick="roll:spot", options={"difficulty": "65-"})
    assert "≤" in table.player.read_page("scene", table.scene.pk)
    assert get_entry(roll_answer(table.player, call, 68))["grade"] == "failure"
