import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from games.access.viewer import GM_KEY
from games.actions.campaigns.settings import create_campaign, update_campaign
from games.actions.fights.joining import Squad, add_combatants
from games.actions.members.membership import add_member
from games.actions.pending_actions.lifecycle import NOBODY
from games.actions.posts.creating import create_post
from games.actions.roll_requests.requesting import Request, call_for_roll
from games.actions.scenes.lifecycle import create_scene
from games.models.members import Role
from games.selectors.timeline.pages import PAGE_SIZE
from tests.games.routes import WILL
from tests.games.sheet_steps import play_under
from tests.table import GM_ONLY

OWED = ("El puente", "You owe a post")


def read_todo_items(person):
    pattern = r'class="row-title"[^>]*>([^<]*)</a>\s*<strong[^>]*>([^<]*)'
    return re.findall(pattern, person.read_page("home"))


def test_rolls_come_first_then_turns_then_posts_then_the_unread(table):
    play_under(table, "nsd20")
    gm, ruan = table.gm.viewer, table.player
    ruan.update_sheet({"points.left": 3})
    table.spectator.create_post("Hola", scene=table.talk)
    table.gm.create_post("¿Qué hacéis?")
    fight, check = (
        table.create_private_scene(ruan, title=t) for t in ("Pelea", "Prueba")
    )
    add_combatants(gm, fight, [Squad(ruan.voice, is_ally=True)])
    call_for_roll(gm, check, Request([ruan.voice], WILL | {"option.dc": 12}))
    assert read_todo_items(ruan)[:4] == [
        ("Prueba", "A roll is asked of you"),
        ("Pelea", "It is your turn in the fight"),
        OWED,
        (table.talk.title, "Unread"),
    ]


def test_it_spans_campaigns(table):
    gm = create_campaign(table.stranger.user, title="Otra")
    add_member(gm.campaign, table.player.user, Role.SPECTATOR)
    create_post(gm, create_scene(gm, title="Lejos"), voice=GM_KEY, text="Hola")
    table.gm.create_post("¿Qué hacéis?")
    assert read_todo_items(table.player) == [OWED, ("Lejos", "Unread")]


def test_a_debt_outlasts_reading_and_answering_passes_it_to_the_gm(table):
    table.gm.create_post("¿Qué hacéis?")
    table.player.read_scene()
    assert read_todo_items(table.player) == [OWED]
    table.player.create_post("Corro")
    assert read_todo_items(table.player) == []
    assert read_todo_items(table.gm)[0] == ("Nebulosa", "Your table is waiting for you")


def test_nothing_is_owed_in_a_paused_campaign(table):
    table.gm.create_post("¿Qué hacéis?")
    update_campaign(table.gm.viewer, status="paused")
    assert read_todo_items(table.player) == [("El puente", "Unread")]


def test_one_tap_lands_on_the_first_unread_post_however_far_back(table):
    table.other_player.create_post("Leído")
    table.player.read_scene()
    table.other_player.create_post("Psst", to=GM_ONLY)
    first, *_rest = (
        table.other_player.create_post("Nuevo") for _ in range(PAGE_SIZE + 1)
    )
    assert reverse("unread", args=[table.scene.pk]) in table.player.read_page("home")
    address = table.player.get("unread", table.scene.pk).url
    assert address.endswith(f"?from={first.position}#i-{first.pk}")
    table.player.read_scene(**{"from": first.position})
    assert read_todo_items(table.player) == [("El puente", "Unread")]


def test_a_post_marked_as_read_is_no_longer_unread(table):
    item = table.gm.create_post("Llueve", expectation=NOBODY)
    table.player.send("item-read", item.pk)
    assert read_todo_items(table.player) == []


def test_the_home_page_costs_the_same_for_any_number_of_scenes_and_posts(table):
    def count_queries():
        with CaptureQueriesContext(connection) as captured:
            table.player.read_page("home")
        return len(captured)

    table.gm.create_post("¿Qué hacéis?")
    table.player.read_page("home")
    few = count_queries()
    for number in range(6):
        scene = table.create_private_scene(table.player, table.other_player)
        for _ in range(3):
            (table.gm if number % 2 else table.other_player).create_post(
                "Más", scene=scene
            )
    assert len(read_todo_items(table.player)) == 7
    assert count_queries() == few == 6
