import pytest
from django.core.exceptions import ValidationError
from django.db.models import F

from games.actions.campaigns.settings import update_campaign
from games.actions.scenes.lifecycle import set_scene_characters, update_scene
from games.models.campaigns import Campaign
from games.tasks.deadlines import process_deadlines
from tests.games.gm_steps import (
    HOUR,
    add_weapons,
    advance_time,
    apply_ruling,
    get_states,
    list_acting,
    list_narration,
    list_pending,
    load_dice,
    request_roll,
    roll_answer,
    start_fight,
    submit_turn_button,
)

OUTCOMES = {"success": "{name}: yes", "failure": "{name}: no"}


def run_sweep(*faces, after=0 * HOUR):
    advance_time(after)
    with load_dice(*faces):
        process_deadlines()


def test_the_server_rolls_once_for_those_who_have_not_and_says_so(table):
    call = request_roll(
        table, table.player, table.other_player, within=2 * HOUR, outcomes=OUTCOMES
    )
    roll_answer(table.player, call, 15)
    run_sweep(after=HOUR)
    run_sweep(3, after=HOUR)
    run_sweep()
    roll_answer(table.other_player, call)
    assert list_narration(table) == ["Ruan: yes", "Hazel: no"]
    assert (
        table.spectator.read_page("scene", table.scene.pk).count("the deadline passed")
        == 1
    )


def test_a_deadlines_result_is_pushed(table, pages):
    request_roll(table, within=HOUR, outcomes=OUTCOMES)
    pages.open("reader", table.spectator, table.scene)
    frames = pages.capture_frames(lambda: run_sweep(15, after=HOUR))
    assert "Ruan: yes" in "".join(frames["reader"])


def test_a_deadline_stands_still_while_the_campaign_is_paused(table):
    request_roll(table, within=2 * HOUR, outcomes=OUTCOMES)
    update_campaign(table.gm.viewer, status="paused")
    Campaign.objects.update(paused_at=F("paused_at") - 5 * HOUR)
    run_sweep(after=5 * HOUR)
    update_campaign(table.gm.viewer, status="playing")
    run_sweep(after=HOUR)
    run_sweep(15, after=HOUR)
    assert list_narration(table) == ["Ruan: yes"]


def test_late_posts_cancelled_requests_and_untimed_ones_fire_nothing(table):
    table.gm.create_post("Well?")
    table.gm.send("call-cancel", request_roll(table, within=HOUR).pk)
    request_roll(table)
    before = list_pending(table), table.scene.items.count()
    run_sweep(after=1000 * HOUR)
    assert (list_pending(table), table.scene.items.count()) == before


def test_a_late_turn_passes_but_an_npcs_waits(table):
    start_fight(table)
    table.gm.send("fight", table.scene.pk, turn_limit="1 h")
    submit_turn_button(table.player, "turn-end", "Ruan")
    run_sweep(after=HOUR)
    run_sweep(after=1000 * HOUR)
    assert list_acting(table) == ["Guard"]
    assert table.scene.items.get(stand_in="deadline").voice == table.other_player.voice


def test_no_deadline_makes_a_dying_save(table):
    start_fight(table)
    table.gm.send("fight", table.scene.pk, turn_limit="1 h")
    apply_ruling(table, table.player.voice, "damage", amount=60)
    run_sweep(after=1000 * HOUR)
    assert "Dying" in get_states(table, table.player.voice)
    assert list_pending(table) == [("Guard", "turn"), ("Ruan", "roll")]


def test_a_roll_that_has_become_impossible_goes_to_the_gm(table):
    add_weapons(table)
    request_roll(table, pick="skill:search", within=HOUR)
    apply_ruling(table, table.player.voice, "state", state="dead")
    run_sweep(after=HOUR)
    assert list_pending(table) == [("GM", "ruling")]
    assert "Cannot make the roll" in table.gm.read_page("dashboard", table.campaign.pk)


def test_a_closed_scenes_deadline_does_nothing(table, caplog):
    call = request_roll(table, within=HOUR)
    update_scene(table.gm.viewer, table.scene, title="Fin", is_closed=True)
    run_sweep(after=HOUR)
    assert (list(table.scene.items.all()), caplog.text) == ([call], "")


def test_a_fight_cannot_lose_its_scene_or_a_combatant_from_under_a_deadline(table):
    start_fight(table)
    with pytest.raises(ValidationError, match="must flee"):
        set_scene_characters(
            table.gm.viewer, table.scene, cast=[table.other_player.voice]
        )
    with pytest.raises(ValidationError, match="fight first"):
        update_scene(table.gm.viewer, table.scene, title="Fin", is_closed=True)


@pytest.mark.logs_errors
def test_a_deadline_that_fails_is_left_to_the_gm_and_stops_no_other(
    table, monkeypatch, caplog
):
    start_fight(table)
    table.gm.send("fight", table.scene.pk, turn_limit="1 h")
    request_roll(
        table, pick="bonus:will", options={"dc": 9}, within=HOUR, outcomes=OUTCOMES
    )
    monkeypatch.setattr(
        "games.tasks.deadlines.pass_late_turn", lambda pending_action: 1 / 0
    )
    run_sweep(15, after=HOUR)
    run_sweep()
    assert (list_narration(table), list_acting(table)) == (
        ["Ruan: yes"],
        ["Ruan", "Hazel"],
    )
    assert len(caplog.records) == 2
