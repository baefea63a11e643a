import re

import pytest
from django.contrib.auth import get_user_model
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.actions.fights.joining import Squad, add_combatants
from games.actions.members.membership import accept_invitation
from games.actions.posts.deleting import delete_post
from games.actions.roster.characters import create_character
from games.actions.sheets.editing import submit_sheet
from games.selectors.dashboard import MAX_CARDS
from tests.games.gm_steps import (
    HOUR,
    add_to_fight,
    add_weapons,
    advance_time,
    apply_ruling,
    create_npc,
    list_party,
    request_roll,
    roll_answer,
    start_fight,
    submit_turn_button,
)
from tests.table import BLIND, GM_ONLY, Person, build_audience_request, make_user


def read_section(table, name):
    page = table.gm.read_page("dashboard", table.campaign.pk)
    return page.partition(f'<section id="{name}">')[2].partition("</section>")[0]


def test_each_thing_that_needs_the_gm_has_its_action_beside_it(table):
    add_weapons(table)
    post = table.player.create_post("I knock")
    roll = table.player.roll_notation()
    hint = table.player.roll_from_sheet("hint")
    submit_sheet(table.player.viewer, table.player.campaign_character)
    needs = read_section(table, "needs")
    assert "1 unanswered post" in needs and "I knock" in needs
    for path in (
        f"{post.pk}/dismiss/",
        f"{roll.pk}/rule/",
        f"{hint.pk}/hint/",
        f"{table.application.pk}/answer/",
        f"{table.player.voice}/sheet/",
    ):
        assert path in needs


def test_an_npcs_turn_and_its_answer_to_a_challenge_wait_for_the_gm(table):
    guard = start_fight(table)
    table.gm.create_post("Halt", voice=guard)
    challenge = table.player.roll_from_sheet("bonus:will", opponent=guard)
    assert f"{challenge.pk}/answer/" in read_section(table, "needs")
    assert challenge.pk not in read_section(table, "owed")
    assert "Has the turn" not in read_section(table, "needs")
    for name in ("Ruan", "Hazel"):
        submit_turn_button(table.gm, "turn-end", name)
    assert "Has the turn" in read_section(table, "needs")


def test_a_pile_of_rulings_does_not_hide_a_called_roll(table):
    for _ in range(MAX_CARDS + 1):
        table.player.roll_notation()
    call = request_roll(table)
    assert read_section(table, "needs").count("/rule/") == MAX_CARDS
    assert call.pk in read_section(table, "owed")


def test_a_deleted_post_needs_no_answer(table):
    delete_post(table.player.viewer, table.player.create_post("Oops").post)
    assert "unanswered" not in read_section(table, "needs")


def test_a_debt_is_late_after_its_time_unless_the_player_is_away(table):
    table.gm.create_post("Well?")
    assert read_section(table, "owed").count("Owes a post") == 2
    assert "Late" not in read_section(table, "owed")
    advance_time(table.campaign.interval + HOUR)
    assert read_section(table, "owed").count("Late") == 2
    table.player.send("absence", table.campaign.pk, away_until="2100-01-01")
    assert read_section(table, "owed").count("Late") == 1


def test_a_debts_minutes_are_in_spanish_too(table):
    table.gm.create_post("¿Y bien?")
    get_user_model().objects.update(language="es")
    owed = read_section(table, "owed")
    assert "Debe un mensaje" in owed and "minutes" not in owed


def test_the_party_and_the_scenes_at_a_glance(table):
    add_weapons(table)
    apply_ruling(table, table.player.voice, "damage", amount=50)
    table.create_private_scene(table.other_player)
    assert "Badly wounded" in read_section(table, "party")
    assert "Action points: 2" in read_section(table, "party")
    assert "Only for: Hazel" in read_section(table, "scenes")


def test_the_dashboard_hears_of_a_post_and_a_players_sheet_does_not(table, pages):
    pages.open("dashboard", table.gm)
    pages.open("sheet", table.other_player)
    assert pages.capture_frames(
        lambda: table.player.create_post("Psst", to=GM_ONLY)
    ).keys() == {"dashboard"}


def test_the_dashboard_makes_as_many_queries_for_30_players_as_for_3(table):
    add_weapons(table)
    guard = create_npc(table)

    def add_player(number):
        person = Person(table, make_user(f"extra{number}"))
        campaign_character = create_character(
            accept_invitation(person.user, table.invitation), name=f"P{number}"
        )
        person.voice = campaign_character.pk
        person.update_sheet({"points.left": 1})
        submit_sheet(person.viewer, campaign_character)
        table.gm.create_post("Well?", to=build_audience_request(person))
        scene = table.create_private_scene(person)
        person.create_post("Here", scene=scene)
        person.roll_from_sheet("hint")
        success = roll_answer(
            person, request_roll(table, person, pick="bonus:will", options={"dc": 1}), 9
        )
        table.gm.send("roll-rule", success.pk, stands="on")
        request_roll(table, person, pick="fear")
        add_combatants(
            table.gm.viewer, scene, [Squad(person.voice, is_ally=True), Squad(guard)]
        )

    def count_queries():
        with CaptureQueriesContext(connection) as made:
            page = table.gm.read_page("dashboard", table.campaign.pk)
        return len(made), page.count("Action points: 1")

    add_player(3)
    few, _shown = count_queries()
    for number in range(4, 31):
        add_player(number)
    # Each newcomer shows in the party, and in a fight.
    assert count_queries() == (few, 2 * 28)


def extract_timeline(page):
    timeline = page.partition('<div id="timeline"')[2]
    return re.split(r'</div>\s*<div id="end"|</fieldset>', timeline)[0].strip()


@pytest.mark.parametrize("role", ["player", "other_player", "spectator", "anonymous"])
def test_view_as_shows_exactly_what_that_person_sees(table, role):
    table.publish()
    add_weapons(table)
    add_to_fight(
        table,
        *list_party(table),
        Squad(create_npc(table), 2, hidden=1),
        faces=(9, 8, 7, 6),
    )
    table.gm.create_post("For all")
    table.gm.create_post("For Ruan", to=build_audience_request(table.player))
    table.player.roll_notation(to=BLIND)
    request_roll(table, pick="fear", is_hidden=True)
    person = getattr(table, role)
    member = "" if role == "anonymous" else person.member.pk
    seen = extract_timeline(
        table.gm.read_page("view-as", table.scene.pk, member=member)
    )
    assert "For all" in seen
    assert seen == extract_timeline(person.read_page("scene", table.scene.pk))


def test_view_as_says_when_a_scene_is_unknown_to_them(table):
    scene = table.create_private_scene(table.player)
    table.player.create_post("Alone", scene=scene)
    for member in ("", table.other_player.member.pk):
        page = table.gm.read_page("view-as", scene.pk, member=member)
        assert "cannot tell" in page and "Alone" not in page


def test_view_as_starts_with_a_player_since_the_public_may_see_nothing(table):
    table.gm.create_post("For all")
    assert "For all" in table.gm.read_page("view-as", table.scene.pk)
