from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from games.actions.pending_actions.lifecycle import NOBODY, ReplyRequest
from games.web.common.duration_field import DurationField
from tests.games.gm_steps import HOUR, add_weapons, list_pending
from tests.table import build_audience_request

BOTH = [("Hazel", "post"), ("Ruan", "post")]


@pytest.mark.parametrize(
    "text, seconds",
    [
        ("36", 36 * 3_600),
        ("1,5 h", 5_400),
        ("1.5", 5_400),
        ("1 hora y media", 5_400),
        ("hora y media", 5_400),
        ("an hour and a half", 5_400),
        ("media hora", 1_800),
        ("un día", 86_400),
        ("1h30min", 5_400),
        ("1 hora y 30 minutos", 5_400),
        (" 2 DÍAS ", 172_800),
        ("1 week, 1 day", 8 * 86_400),
        ("2 s", 2),
        ("365 d", 365 * 86_400),
    ],
)
def test_a_length_of_time_is_read_as_people_say_it_and_written_back(text, seconds):
    field, time = DurationField(), timedelta(seconds=seconds)
    assert field.clean(text) == time == field.clean(field.prepare_value(time))


@pytest.mark.parametrize(
    "text",
    [
        "soon",
        "0",
        "-1 h",
        "366 d",
        "1 mes",
        "5 ms",
        "1 h 30",
        "1.000",
        "h",
        ".",
        "9" * 99,
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValidationError):
        DurationField().clean(text)


def test_a_gms_post_awaits_its_readers_at_the_campaigns_pace(table):
    post = table.gm.create_post("Well?")
    assert list_pending(table) == BOTH
    assert {
        pending_action.due_at - post.created_at
        for pending_action in post.pending_actions.all()
    } == {table.campaign.interval}


def test_a_gms_post_can_name_who_answers_and_by_when(table):
    speech = {"voice": "gm", "audience": "everyone", "text": "Well?"}
    expected = {"answerers": [table.player.voice], "answer_within": "2 h"}
    table.gm.send("scene-post", table.scene.pk, **speech, **expected)
    pending_action = table.scene.pending_actions.get()
    assert (pending_action.character_id, pending_action.due_at) == (
        table.player.voice,
        pending_action.item.created_at + 2 * HOUR,
    )
    assert "Ruan owes a post" in table.player.read_page("scene", table.scene.pk)
    assert "owes a post" not in table.other_player.read_page("scene", table.scene.pk)


def test_only_a_posts_readers_can_be_asked_to_answer(table):
    hazel = ReplyRequest(frozenset([table.other_player.voice]))
    with pytest.raises(ValidationError):
        table.gm.create_post(
            "Psst", to=build_audience_request(table.player), expectation=hazel
        )
    assert not table.scene.items.exists()


def test_one_post_settles_all_that_a_character_owes_and_awaits_the_gm(table):
    table.gm.create_post("Well?")
    table.gm.create_post("Anyone?")
    table.player.create_post("Here")
    assert set(list_pending(table)) == {("GM", "post"), ("Hazel", "post")}


def test_table_talk_settles_nothing(table):
    table.gm.create_post("Well?")
    table.player.create_post("Tomorrow", scene=table.talk)
    assert list_pending(table) == BOTH


def test_a_whisper_answers_only_its_readers(table):
    table.player.create_post("Here")
    hazels = table.other_player.create_post("And here")
    table.gm.create_post(
        "Psst", to=build_audience_request(table.player), expectation=NOBODY
    )
    assert table.scene.pending_actions.get().item == hazels


def test_passing_is_one_card_for_those_who_read_the_post(table):
    table.gm.create_post("Psst", to=build_audience_request(table.player))
    for _click in range(2):
        table.player.send("pass", table.scene.pk, table.player.voice)
    assert list_pending(table) == [("GM", "post")]
    card = table.scene.items.get(roll__isnull=False)
    assert table.get_readers(card) == {"gm", "co_gm", "player"}


def test_dismissing_a_post_keeps_those_that_came_after_it(table):
    _first, second, third = (table.player.create_post(text) for text in "123")
    table.gm.send("dismiss", second.pk)
    assert table.scene.pending_actions.get().item == third


def test_the_dead_owe_no_post_unless_they_are_named(table):
    add_weapons(table)
    table.gm.update_sheet({"condition.dead": "on"}, table.player.voice)
    table.gm.create_post("Silencio")
    assert list_pending(table) == [("Hazel", "post")]
    last_words = ReplyRequest(frozenset([table.player.voice]))
    table.gm.create_post("¿Unas últimas palabras?", expectation=last_words)
    assert list_pending(table) == BOTH
