"""Rolling from a sheet in the composer, and challenges."""
from itertools import count

import pytest

from games.actions.roster.characters import create_character
from games.actions.rulings.withdrawing import withdraw_roll
from games.core import dice_chain as chain
from games.models.sheets import Challenge
from rules.text import format_message
from tests.games.sheet_steps import (
    fill_in,
    get_document,
    get_last_entry,
    open_sheet,
    play_under,
    set_house_rules,
)
from tests.table import get_text

STEALTH, NOTICE = "skill:stealth", "skill:notice"
_forms = count()


@pytest.fixture
def dice(monkeypatch):
    """The faces that will come up. After them, every die shows its 2."""
    faces = []
    monkeypatch.setattr(chain, "compute_face", lambda *_: faces.pop(0) if faces else 2)
    return faces


@pytest.fixture
def ruan(table, dice):
    play_under(table, "nsd20")
    fill_in(table.player, {"skills.stealth.ranks": "5", "points.left": "1"})
    fill_in(table.other_player, {"skills.notice.ranks": "3", "points.left": "1"})
    return table.player


def build_choice(pick, **options):
    """From a form of its own, unless a test sends the same one again."""
    typed = {f"option.{key}": value for key, value in options.items()}
    return {"pick": pick, "csrfmiddlewaretoken": next(_forms), **typed}


def submit_form(person, typed, route="scene-check", **fields):
    fields = {"voice": person.voice, "audience": "everyone"} | typed | fields
    return person.send(route, person.table.scene.pk, **fields)


def list_totals(table):
    return [step["total"] for step in get_last_entry(table)["report"]["steps"]]


def get_points(person):
    return get_document(person)["points"]["left"]


def test_a_roll_is_logged_with_its_working(table, ruan, dice):
    dice.append(10)
    submit_form(ruan, build_choice(STEALTH, dc=15), sheet_reason="Past the guard")
    entry = get_last_entry(table)
    assert (entry["dice"], entry["reason"]) == ([[20, 10]], "Past the guard")
    assert (list_totals(table), entry["report"]["success"]) == ([15], True)
    page = table.spectator.read_page("scene", table.scene.pk)
    assert "<small>Ranks</small>" in page and 'href="/rules/nsd20/#checks"' in page


def test_each_reader_gets_the_card_in_their_language(table, ruan):
    submit_form(ruan, build_choice(STEALTH, dc=15))
    table.gm.user.language = "es"
    table.gm.user.save()
    assert "<small>Rangos</small>" in table.gm.read_page("scene", table.scene.pk)


def test_the_odds_show_beforehand_and_draw_no_die(table, ruan):
    page = get_text(submit_form(ruan, build_choice(STEALTH, dc=15), "scene-odds"))
    assert 'title="11/20"' in page and table.campaign.entries.count() == 1


def test_a_roll_keeps_the_values_that_it_used(table, ruan):
    submit_form(ruan, build_choice(STEALTH))
    card = table.spectator.read_page("scene", table.scene.pk).partition("throw step")[2]
    card = card.partition("</article>")[0]
    fill_in(ruan, {"skills.stealth.ranks": "9"})
    set_house_rules(table, {"skills.stealth.name": "Sneaking"})
    assert "Stealth" in card and "+5" in card
    assert card in table.spectator.read_page("scene", table.scene.pk)


def test_an_action_point_cannot_be_spent_twice(table, ruan):
    assert (
        submit_form(ruan, build_choice(STEALTH, action_point="on")).status_code == 200
    )
    assert (len(get_last_entry(table)["dice"]), get_points(ruan)) == (2, 0)
    again = submit_form(ruan, build_choice(NOTICE, action_point="on"))
    assert again.status_code == 422 and "No action points are left" in get_text(again)
    assert table.campaign.entries.count() == 2


def test_a_double_click_is_one_roll_and_one_point(table, ruan):
    fill_in(ruan, {"points.left": "3"})
    form = build_choice(STEALTH, action_point="on")
    assert [submit_form(ruan, form).status_code for _ in range(2)] == [200, 200]
    assert (get_points(ruan), table.campaign.entries.count()) == (2, 2)


def test_a_sheet_left_open_does_not_give_a_spent_point_back(ruan):
    editor = open_sheet(ruan)
    submit_form(ruan, build_choice(STEALTH, action_point="on"))
    assert editor.save_values({"background.text": "Born in orbit"})
    assert get_points(ruan) == 0


@pytest.mark.parametrize(
    "typed, reason",
    [
        (build_choice(STEALTH, take_10="on", threatened="on"), "10 while threatened"),
        (
            build_choice("skill:computers", action_point="on"),
            "cannot be tried untrained",
        ),
        (build_choice(STEALTH, dc="hard", action_point="on"), "DC: A whole number"),
        (build_choice("weapon:sold"), "Pick something"),
    ],
)
def test_a_refusal_gives_its_reason_and_costs_nothing(table, ruan, typed, reason):
    refused = submit_form(ruan, typed)
    assert refused.status_code == 422 and reason in get_text(refused)
    assert (get_points(ruan), table.campaign.entries.count()) == (1, 1)


def test_nobody_rolls_from_another_players_sheet(table, ruan):
    typed = build_choice(STEALTH, action_point="on")
    assert submit_form(table.other_player, typed, voice=ruan.voice).status_code == 422
    odds = submit_form(table.other_player, typed, "scene-odds", voice=ruan.voice)
    assert "Stealth" not in get_text(odds)
    assert (get_points(ruan), table.campaign.entries.count()) == (1, 1)


def test_a_failed_fear_save_marks_the_sheet_and_weighs_on_skills(table, ruan):
    submit_form(ruan, build_choice("fear", dc=5))
    assert get_document(ruan)["condition"]["fear"] == "shaken"
    assert "Changed by a roll" in table.gm.read_page("sheet-history", ruan.voice)
    submit_form(ruan, build_choice(STEALTH))
    assert list_totals(table) == [2 + 5 - 2]


def test_a_blind_roll_shows_its_card_to_the_gm_alone(table, ruan):
    answer = submit_form(ruan, build_choice(STEALTH), sheet_roll_audience="blind")
    assert "Ranks" not in get_text(answer) + ruan.read_page("scene", table.scene.pk)
    assert "Ranks" in table.gm.read_page("scene", table.scene.pk)


def test_a_weapon_runs_out(ruan):
    gun = {"name": "Gun", "use": "ranged", "damage": "1d6", "capacity": "1"}
    fill_in(ruan, {f"weapons.new:1.{key}": gun[key] for key in gun})
    assert submit_form(ruan, build_choice("weapon:gun")).status_code == 200
    assert "Gun has 0 loaded" in get_text(submit_form(ruan, build_choice("weapon:gun")))


def send_challenge(person, opponent_id, pick=STEALTH, **options):
    response = submit_form(person, build_choice(pick, **options), opponent=opponent_id)
    assert response.status_code == 200
    return Challenge.objects.get(is_answered=False).item


def send_answer(person, item, pick=NOTICE, **options):
    typed = build_choice(pick, **options)
    return person.send("challenge-answer", item.pk, roll="", **typed).status_code


def test_a_challenge_draws_no_die_until_it_is_answered(table, ruan, dice):
    item = send_challenge(ruan, table.other_player.voice)
    assert get_last_entry(table)["dice"] == []
    dice += [8, 10, 4, 15]
    assert send_answer(table.other_player, item) == 302
    assert list_totals(table) == [13, 13, 9, 18]
    assert format_message(get_last_entry(table)["report"]["outcome"]) == "Hazel wins"


def test_only_the_opponent_answers_and_only_once(table, ruan):
    item = send_challenge(ruan, table.other_player.voice)
    people = ruan, table.spectator, table.other_player, table.other_player, table.gm
    assert [send_answer(person, item) for person in people] == [403, 403, 302, 403, 403]
    assert table.campaign.entries.count() == 3


def test_a_challenge_keeps_the_sheet_and_rules_that_it_was_made_with(table, ruan):
    item = send_challenge(ruan, table.other_player.voice)
    fill_in(ruan, {"skills.stealth.ranks": "30"})
    set_house_rules(table, {"skills.stealth.remove": "on"})
    send_answer(table.other_player, item)
    assert list_totals(table) == [2 + 5, 2 + 3]


def test_each_side_pays_for_its_own_action_point_once(table, ruan):
    hazel = table.other_player
    item = send_challenge(ruan, hazel.voice, action_point="on")
    assert (get_points(ruan), get_points(hazel)) == (0, 1)
    send_answer(hazel, item, action_point="on")
    assert (get_points(ruan), get_points(hazel), list_totals(table)) == (0, 0, [9, 7])


def test_the_gm_answers_for_an_npc(table, ruan):
    guard = create_character(table.gm.viewer, name="Guard", is_npc=True)
    table.gm.create_post("Halt!", voice=guard.pk)
    assert send_answer(table.gm, send_challenge(ruan, guard.pk)) == 302
    assert format_message(get_last_entry(table)["report"]["outcome"]) == "Ruan wins"


def test_a_withdrawn_challenge_is_not_answered(table, ruan):
    item = send_challenge(ruan, table.other_player.voice)
    withdraw_roll(table.gm.viewer, item.roll, reason="She has left")
    assert send_answer(table.other_player, item) == 403


def test_a_challenge_that_its_opponent_could_not_see_is_refused(table, ruan):
    typed = build_choice(STEALTH, action_point="on")
    hazel = table.other_player.voice
    refused = submit_form(ruan, typed, opponent=hazel, sheet_roll_audience="gm")
    assert "must be able to see" in get_text(refused)
    assert get_points(ruan) == 1 and not Challenge.objects.exists()


def test_each_reader_gets_a_challenge_in_their_language(table, ruan):
    send_challenge(ruan, table.other_player.voice, "ability:strength")
    table.spectator.user.language = "es"
    table.spectator.user.save()
    assert "Fuerza +0" in table.spectator.read_page("scene", table.scene.pk)


@pytest.mark.parametrize(
    "system, sheet, pick, options",
    [
        ("hipernova", {}, "aptitude:vigor", {"modifiers": "+3, +1"}),
        (
            "freeform",
            {"rolls.new:1.name": "Brawl", "rolls.new:1.notation": "1d6"},
            "roll:brawl",
            {"modifier": "3"},
        ),
    ],
)
def test_the_other_systems_have_challenges(table, dice, system, sheet, pick, options):
    play_under(table, system)
    for person in (table.player, table.other_player):
        fill_in(person, sheet)
    item = send_challenge(table.player, table.other_player.voice, pick, **options)
    send_answer(table.other_player, item, pick)
    assert list_totals(table) == [5, 2]
