import re
import time

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from games.actions.posts.deleting import delete_post
from games.actions.posts.editing import edit_post
from games.models import Campaign
from games.selectors.timeline.pages import PAGE_SIZE, load_page_before
from tests.table import GM_ONLY, build_audience_request, get_text


def extract_numbers(html):
    return [int(number) for number in re.findall(r"<p>N(\d+)</p>", html)]


def follow(person, url, relation):
    while url:
        html = get_text(person.client.get(url))
        yield extract_numbers(html)
        link = re.search(f'href="([^"]+)" rel="{relation}"', html)
        url = link and link[1]


@pytest.fixture
def posts(table):
    posts = []
    for number in range(2 * PAGE_SIZE + 3):
        posts.append(table.gm.create_post(f"N{number}"))
        table.gm.create_post("Oculto", to=GM_ONLY)
    return posts


def test_paging_either_way_shows_each_visible_post_once(table, posts):
    url, numbers = f"/scenes/{table.scene.pk}/", list(range(len(posts)))
    forwards = list(follow(table.player, f"{url}?from=0", "next"))
    backwards = list(follow(table.player, url, "prev"))
    assert forwards == [numbers[:25], numbers[25:50], numbers[50:]]
    assert backwards == [numbers[28:], numbers[3:28], numbers[:3]]


def test_a_permalink_finds_its_post_on_any_page(table, posts):
    for number in (0, 27, 28, 52):
        location = table.player.get("item", posts[number].pk).url
        assert location.endswith(f"#i-{posts[number].pk}")
        assert number in extract_numbers(get_text(table.player.client.get(location)))


def test_a_page_outlives_the_post_that_it_was_anchored_on(table, posts):
    delete_post(table.gm.viewer, posts[5].post)
    page = table.player.read_page(
        "scene", table.scene.pk, **{"from": posts[5].position}
    )
    assert extract_numbers(page)[0] == 6


@pytest.mark.parametrize("cursor", ["abc", "-1", "9" * 40, "²", ""])
def test_a_mangled_cursor_shows_the_latest_page(table, cursor):
    table.gm.create_post("N1")
    page = table.player.read_page(
        "scene", table.scene.pk, **{"from": cursor, "before": cursor}
    )
    assert extract_numbers(page) == [1]


def test_order_survives_the_clock_stepping_back(table, monkeypatch):
    table.gm.create_post("N1")
    monkeypatch.setattr(time, "time_ns", lambda: 5_000)
    table.gm.create_post("N2")
    assert extract_numbers(table.player.read_page("scene", table.scene.pk)) == [1, 2]


@pytest.mark.parametrize(
    "role, drawn, kept", [("gm", 14, 7), ("player", 14, 7), ("anonymous", 5, 2)]
)
def test_a_scene_makes_the_same_few_queries_for_1_post_or_25(
    table, role, drawn, kept, django_assert_num_queries
):
    table.publish()
    reader = getattr(table, role)
    table.player.roll_notation()
    assert reader.client
    for _size in (1, 25):
        reader.read_scene()
        Campaign.objects.update(revision=F("revision") + 1)
        for count in (drawn, kept):
            with django_assert_num_queries(count):
                reader.read_page("scene", table.scene.pk)
        for _ in range(8):
            edit_post(
                table.gm.viewer, table.player.create_post("A").post, text="B", notes="C"
            )
            table.other_player.roll_notation("4d6kh3")
            table.gm.create_post("Psst", to=build_audience_request(table.player))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's own steps")
def test_the_database_works_no_harder_for_the_last_page_of_a_long_scene(table, posts):
    viewer = table.player.viewer

    def count_steps():
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        load_page_before(viewer, table.scene)
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    short = count_steps()
    for _ in range(5 * len(posts)):
        table.gm.create_post("Más")
        table.gm.create_post("Oculto", to=GM_ONLY)
    assert count_steps() <= short * 1.1


@pytest.mark.parametrize("route", ["campaign", "dice-log", "members"])
def test_a_campaigns_pages_make_no_query_per_row(table, route):
    def count_queries():
        with CaptureQueriesContext(connection) as captured:
            table.gm.read_page(route, table.campaign.pk)
        return len(captured)

    assert table.gm.client
    few = count_queries()
    for _ in range(5):
        table.player.roll_notation(scene=table.create_private_scene(table.player))
        table.gm.send("npc-new", table.campaign.pk, name="Guardia")
        table.gm.send("invite", table.campaign.pk, role="player")
    assert count_queries() == few
