"""Who owes a post, and which rolls wait for narration, as posts come and go."""
import re

import pytest

from games.access.visibility import select_visible_pending_actions
from games.actions.pending_actions.lifecycle import NOBODY
from games.actions.pending_actions.passing import pass_post
from games.actions.posts.deleting import delete_post, restore_post
from games.selectors.pending_actions import get_pending_replies
from tests.games.writing_steps import compose, has_badge, wrap_secret
from tests.table import GM_ONLY, build_audience_request


def has_pending_reply(person):
    return bool(get_pending_replies(person.viewer, person.table.scene))


def get_waiting_roll_ids(table):
    pending_actions = select_visible_pending_actions(table.gm.viewer).filter(
        kind="ruling"
    )
    return set(pending_actions.values_list("item", flat=True))


def test_a_deleted_post_awaits_nobody_until_it_is_restored(table):
    post = table.gm.create_post("¿Qué hacéis?").post
    expected = get_pending_replies(table.player.viewer, table.scene)
    delete_post(table.gm.viewer, post)
    assert not has_pending_reply(table.player) and not has_badge(table.player)
    assert "Owes a post" not in table.gm.read_page("dashboard", table.campaign.pk)
    assert (
        table.player.send("pass", table.scene.pk, table.player.voice).status_code == 403
    )
    restore_post(table.gm.viewer, post)
    assert get_pending_replies(table.player.viewer, table.scene) == expected != []
    assert has_badge(table.player)


def test_a_player_who_posted_meanwhile_owes_nothing_after_a_restore(table):
    post = table.gm.create_post("¿Qué hacéis?").post
    delete_post(table.gm.viewer, post)
    table.player.create_post("Corro")
    restore_post(table.gm.viewer, post)
    assert not has_pending_reply(table.player) and has_pending_reply(table.other_player)


def test_a_players_restored_post_waits_for_the_gm_again(table):
    post = table.player.create_post("¿Hay alguien?").post
    for change, is_waiting in [(delete_post, False), (restore_post, True)]:
        change(table.player.viewer, post)
        dashboard = table.gm.read_page("dashboard", table.campaign.pk)
        assert ("1 unanswered post" in dashboard) == is_waiting


def test_a_whisper_to_a_fellow_player_is_no_answer_to_the_gm(table):
    table.gm.create_post("¿Qué hacéis?")
    table.player.create_post("¿Huimos?", to=build_audience_request(table.other_player))
    table.player.create_post(wrap_secret("Hazel"))
    assert has_pending_reply(table.player)
    pass_post(table.player.viewer, table.scene, table.player.voice)
    assert not has_pending_reply(table.player)


@pytest.mark.parametrize("reply", [{"to": GM_ONLY}, {}], ids=["to the GM", "open"])
def test_a_post_to_the_gm_or_to_everyone_is_an_answer(table, reply):
    table.gm.create_post("¿Qué hacéis?")
    table.player.create_post("Huyo", **reply)
    assert not has_pending_reply(table.player)


def test_a_whisper_is_answered_by_a_whisper_to_the_same_readers(table):
    table.gm.create_post(
        "¿Qué hacéis?", to=build_audience_request(table.player, table.other_player)
    )
    table.player.create_post("Huyo", to=build_audience_request(table.other_player))
    assert not has_pending_reply(table.player)


def test_narrating_one_of_five_rolls_leaves_the_other_four(table):
    first, *others = (table.player.roll_notation(reason="Saltar").pk for _ in range(5))
    dashboard = table.gm.read_page("dashboard", table.campaign.pk)
    assert f"?narrates={first}#" in dashboard
    page = table.gm.read_page("scene", table.scene.pk, narrates=first)
    ticked = re.findall(r'name="narrates" value="(\w+)" form="composer" checked', page)
    assert ticked == [first]
    compose(table.gm, text="Saltas", narrates=ticked)
    assert get_waiting_roll_ids(table) == set(others)
    table.gm.create_post("Llueve", expectation=NOBODY)
    assert get_waiting_roll_ids(table) == set(others)


def test_a_roll_is_not_narrated_by_a_post_that_its_roller_cannot_read(table):
    roll = table.player.roll_notation()
    table.gm.create_post(
        "Psst", to=build_audience_request(table.other_player), narrated_ids=[roll.pk]
    )
    table.other_player.create_post("Yo", narrated_ids=[roll.pk])
    assert get_waiting_roll_ids(table) == {roll.pk}
    assert "narrates" not in table.player.read_page("scene", table.scene.pk)
