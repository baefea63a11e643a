import re

import pytest
from django.core.exceptions import ValidationError

from characters.files import build_from_preset
from games.actions.roll_requests.narration import substitute_name
from games.actions.roll_requests.requesting import ResolutionMode
from games.actions.sheets.editing import import_character
from games.markup.render import render
from games.models.roll_requests import Call
from games.selectors.sheets.house_rules import get_rulebook
from rules.systems import SYSTEMS
from rules.text import RuleError
from tests.games.gm_steps import (
    AGILITY,
    HOUR,
    add_weapons,
    apply_ruling,
    create_npc,
    get_entry,
    get_states,
    list_narration,
    list_pending,
    load_dice,
    request_roll,
    roll_answer,
    start_fight,
)
from tests.games.sheet_steps import find_errors, get_document, play_under
from tests.games.writing_steps import get_composer_text, get_hidden_value
from tests.table import get_text

PLAIN = {"success": "Yes", "failure": "No"}
EVERY = PLAIN | {"critical": "Best", "partial": "But", "fumble": "Worst"}
NARRATIVE = {"ladder": "narrative"}


def send_call(table, **data):
    data = {"is_call": "", "characters": [table.player.voice], "pick": AGILITY} | data
    return table.gm.send("call", table.scene.pk, **data)


@pytest.mark.parametrize(
    "face, own, fallback",
    [
        (20, "Best", "Yes"),
        (18, "Yes", "Yes"),
        (11, "But", "Yes"),
        (10, "No", "No"),
        (1, "Worst", "No"),
    ],
)
def test_the_outcome_that_is_rolled_is_posted_or_else_its_fallback(
    table, face, own, fallback
):
    for outcomes in (EVERY, PLAIN):
        roll_answer(
            table.player,
            request_roll(table, options=NARRATIVE, outcomes=outcomes),
            face,
        )
    assert list_narration(table) == [own, fallback]


@pytest.mark.parametrize(
    "face, outcomes, needs_gm",
    [
        (18, PLAIN, False),
        (11, EVERY, False),
        (11, PLAIN, True),
        (2, {"success": "Yes"}, True),
    ],
    ids=["told", "its cost told", "its cost untold", "untold"],
)
def test_the_gm_is_asked_only_for_what_was_not_prepared(
    table, face, outcomes, needs_gm
):
    roll_answer(
        table.player, request_roll(table, options=NARRATIVE, outcomes=outcomes), face
    )
    assert (("GM", "ruling") in list_pending(table)) == needs_gm


def test_each_of_a_group_rolls_once_and_is_told_by_name(table):
    outcomes = {"success": "{name} jumps", "failure": "{Nombre} falls"}
    call = request_roll(table, table.player, table.other_player, outcomes=outcomes)
    roll_answer(table.player, call, 15)
    roll_answer(table.player, call)
    assert list_pending(table) == [("Hazel", "roll"), ("Ruan", "post")]
    roll_answer(table.other_player, call, 14)
    assert list_narration(table) == ["Ruan jumps", "Hazel falls"]


def test_a_name_is_never_read_as_markup():
    assert "*R2* [x]" in render(substitute_name("{name}", "*R2* [x]"))


def test_a_player_cannot_change_what_the_gm_set(table):
    call = request_roll(table, options={"ladder": "20", "modifiers": "-2"})
    cheats = {"option.ladder": "10", "option.difficulty": 1, "option.modifiers": "+5"}
    report = get_entry(roll_answer(table.player, call, 19, **cheats))["report"]
    assert (report["steps"][0]["total"], report["success"]) == (17, False)


def test_a_player_cannot_roll_something_else_or_for_someone_else(table):
    call, ruan = request_roll(table), table.player.voice
    assert (
        table.player.send("call-roll", call.pk, ruan, pick="aptitude:vigor").status_code
        == 403
    )
    assert table.other_player.send("call-roll", call.pk, ruan).status_code == 403
    roll_answer(table.other_player, call)
    assert list_pending(table) == [("Ruan", "roll")]


def test_the_gm_rolls_for_an_absent_player_and_the_card_says_so(table):
    roll = roll_answer(table.gm, request_roll(table), 12, voice=table.player.voice)
    assert get_entry(roll)["stand_in"] == "gm"
    assert "Played by the GM" in table.other_player.read_page("scene", table.scene.pk)


def test_a_cancelled_request_keeps_its_rolls_and_takes_no_more(table):
    call = request_roll(table, table.player, table.other_player, outcomes=PLAIN)
    roll = roll_answer(table.player, call, 15)
    table.gm.send("call-cancel", call.pk)
    assert roll_answer(table.other_player, call) == roll
    assert list_pending(table) == [("Ruan", "post")]


@pytest.mark.parametrize(
    "way, text", [(ResolutionMode.AUTOMATIC, "Yes"), (ResolutionMode.IMPOSSIBLE, "No")]
)
def test_a_check_is_settled_without_a_die_at_once_or_later(table, way, text):
    with load_dice():
        request_roll(table, way=way, outcomes=PLAIN)
        call = request_roll(table, outcomes=PLAIN)
        for _click in range(2):
            table.gm.send(f"call-{way.value}", call.pk, table.player.voice)
    assert list_narration(table) == [text, text]


def test_a_blind_rolls_outcome_is_whispered_without_its_dice(table):
    with load_dice(15):
        request_roll(table, way=ResolutionMode.BLIND, outcomes=PLAIN)
    call, roll, told = table.scene.items.order_by("position")
    assert table.get_readers(call) == table.get_readers(roll) == {"gm", "co_gm"}
    assert table.get_readers(told) == {"gm", "co_gm", "player"}


def test_a_private_request_keeps_its_post_roll_and_outcome_private(table):
    roll_answer(
        table.player,
        request_roll(table, is_private=True, text="Psst", outcomes=PLAIN),
        15,
    )
    readers = [table.get_readers(item) for item in table.scene.items.all()]
    assert readers == [{"gm", "co_gm", "player"}] * 4


@pytest.mark.parametrize("faces, text", [((9, 9, 12, 11), "Yes"), ((11, 12), "No")])
def test_an_opposed_roll_is_told_from_the_askeds_side(table, faces, text):
    rival = {"opponent_id": table.other_player.voice, "opponent_pick": AGILITY}
    roll_answer(table.player, request_roll(table, outcomes=PLAIN, **rival), *faces)
    assert list_narration(table) == [text]


def test_the_gm_sees_each_characters_odds_before_anything_is_written(table):
    table.player.update_sheet({"aptitudes.agility.value": 4})
    both = [table.player.voice, table.other_player.voice]
    page = get_text(send_call(table, characters=both))
    assert 'title="9/20"' in page and 'title="1/4"' in page
    assert not table.scene.items.exists()


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_gm_can_preview_every_roll_that_is_on_offer(table, system):
    play_under(table, system)
    rulebook = get_rulebook(table.campaign)
    ready_made = build_from_preset(rulebook, rulebook.system.ready_made[0])
    voice = import_character(table.player.viewer, ready_made).pk
    keys = re.findall(
        r'name="pick" value="(.+?)"', table.gm.read_page("call", table.scene.pk)
    )
    assert keys
    for key in keys:
        page = get_text(send_call(table, characters=[voice], pick=key))
        assert f'value="{key}" checked' in page


def test_a_request_sent_twice_is_one_post_and_one_request(table):
    for _click in range(2):
        send_call(table, way="ask", text="Jump!", outcome_success="Yes", within="1 h")
    assert list_narration(table) == ["Jump!"]
    assert Call.objects.get().outcomes == {"success": "Yes"}


@pytest.mark.parametrize(
    "data, error",
    [
        ({"characters": []}, "at least one"),
        ({"characters": ["nobody"]}, "not in this scene"),
        ({"pick": "aptitude:luck"}, "Pick something"),
        ({"option.modifiers": "+9"}, "5"),
        ({"within": "soon"}, "length of time"),
    ],
)
def test_a_refused_request_writes_nothing_and_keeps_its_texts(table, data, error):
    page = get_text(
        send_call(table, way="ask", text="Jump!", outcome_success="Well done", **data)
    )
    assert error in find_errors(page) and "Jump!" in page and "Well done" in page
    assert not table.scene.items.exists()


def test_a_whisper_in_the_composer_becomes_a_private_request(table):
    whisper = {"audience": "chosen", "recipients": [table.player.voice], "text": "Psst"}
    page = get_text(table.gm.send("call", table.scene.pk, **whisper))
    ticked = [
        tag for tag in page.split("<input") if " checked" in tag.partition(">")[0]
    ]
    assert len(ticked) == 2 and "Psst" in page
    assert table.player.voice in ticked[0] and "is_private" in ticked[1]


def test_prepared_outcomes_need_something_to_judge_by(table):
    add_weapons(table)
    with pytest.raises(ValidationError, match="need a difficulty"):
        request_roll(table, pick="bonus:will", outcomes=PLAIN)


def test_the_gms_circumstances_govern_taking_10(table):
    add_weapons(table)
    calm, tense = (
        request_roll(
            table, pick="skill:search", options={"dc": 10, "distracted": distracted}
        )
        for distracted in ("", "on")
    )
    take = {"option.take_10": "on"}
    assert get_entry(roll_answer(table.player, calm, **take))["grade"] == "success"
    response = table.player.send("call-roll", tense.pk, table.player.voice, **take)
    assert response.status_code == 403 and ("Ruan", "roll") in list_pending(table)


def test_a_running_fight_is_a_threat_unless_the_gm_unticks_it(table):
    start_fight(table)
    send_call(table, way="ask", pick="skill:search")
    send_call(table, way="ask", pick="skill:search", **{"option.threatened": ""})
    calls = Call.objects.order_by("item__position")
    assert [call.options["threatened"] for call in calls] == [True, False]


def test_a_fear_save_marks_the_sheet_without_its_hidden_difficulty(table):
    add_weapons(table)
    roll_answer(
        table.player,
        request_roll(table, pick="fear", options={"dc": 17}, is_hidden=True),
        10,
    )
    assert get_states(table, table.player.voice) == ["Frightened"]
    assert get_document(table.player)["condition"]["fear_dc"] is None


@pytest.fixture
def dying_save(table):
    add_weapons(table)
    apply_ruling(table, table.player.voice, "damage", amount=60)
    return Call.objects.get().item


def test_a_dying_save_waits_for_a_player_who_may_spend_a_point_instead(
    table, dying_save
):
    assert list_pending(table) == [("Ruan", "roll")]
    roll_answer(table.player, dying_save, pick="stabilise")
    assert get_states(table, table.player.voice) == ["Disabled", "Unconscious"]
    assert (get_document(table.player)["points"]["left"], list_pending(table)) == (
        1,
        [],
    )


def test_a_dying_save_is_never_blind_or_timed(table, dying_save):
    with pytest.raises(RuleError, match="blind"):
        request_roll(table, pick="dying", way=ResolutionMode.BLIND)
    with pytest.raises(ValidationError, match="no deadline"):
        request_roll(table, pick="dying", within=HOUR)


def test_healing_takes_back_a_dying_save(table, dying_save):
    apply_ruling(table, table.player.voice, "heal", dying="on")
    assert list_pending(table) == []


def test_an_npc_makes_its_dying_save_at_once(table):
    add_weapons(table)
    guard = create_npc(table)
    with load_dice(9):
        apply_ruling(table, guard, "damage", amount=60)
    assert get_states(table, guard) == ["Dead"]


@pytest.mark.parametrize(
    "pick, before, way, after",
    [
        ("fear", "", ResolutionMode.AUTOMATIC, []),
        ("fear", "", ResolutionMode.IMPOSSIBLE, ["Shaken"]),
        ("fear", "panicked", ResolutionMode.IMPOSSIBLE, ["Panicked"]),
        ("recover", "frightened", ResolutionMode.AUTOMATIC, []),
        ("recover", "frightened", ResolutionMode.IMPOSSIBLE, ["Frightened"]),
    ],
)
def test_a_fear_save_settled_without_a_die_marks_the_sheet(
    table, pick, before, way, after
):
    add_weapons(table)
    table.player.update_sheet({"condition.fear": before})
    request_roll(table, pick=pick, way=way)
    assert get_states(table, table.player.voice) == after


@pytest.mark.parametrize(
    "route, told, after, saves",
    [
        ("call-automatic", "Lives another hour", ["Dying", "Unconscious"], 1),
        ("call-confirm", "Dead", ["Dead"], 0),
    ],
)
def test_a_dying_save_settled_without_a_die_marks_the_sheet(
    table, route, told, after, saves
):
    add_weapons(table)
    apply_ruling(table, table.player.voice, "damage", amount=60)
    table.gm.send(route, Call.objects.get().pk, table.player.voice)
    assert (get_states(table, table.player.voice), list_pending(table)) == (after, [])
    assert get_document(table.player)["condition"]["dying_saves"] == saves
    assert told in table.spectator.read_page("scene", table.scene.pk)


def test_a_roll_that_can_no_longer_be_made_can_still_be_settled(table):
    add_weapons(table)
    call = request_roll(table, pick="skill:notice")
    apply_ruling(table, table.player.voice, "state", state="unconscious")
    table.gm.send("call-impossible", call.pk, table.player.voice)
    assert list_pending(table) == []


def test_the_composers_words_are_a_draft_until_they_are_posted_with_the_roll(table):
    page = table.gm.send(
        "call", table.scene.pk, text="The deck tilts.", alias="Dockhand"
    )
    assert (
        get_composer_text(table.gm.read_page("scene", table.scene.pk))
        == "The deck tilts."
    )
    table.gm.send(
        "call",
        table.scene.pk,
        **{name: get_hidden_value(page, name) for name in ("alias", "draft_base")},
        is_call="",
        way="ask",
        characters=table.player.voice,
        pick=AGILITY,
        text="The deck tilts. Hold on!",
    )
    assert table.scene.items.get(post__text__contains="Hold on").alias == "Dockhand"
    assert get_composer_text(table.gm.read_page("scene", table.scene.pk)) == ""
