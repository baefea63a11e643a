"""A bookmark advances only over consecutive items that were shown."""
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.actions.members.membership import accept_invitation
from games.actions.scenes.lifecycle import create_scene, update_scene
from games.selectors.reading import get_bookmark, select_unread_items
from games.selectors.timeline.pages import PAGE_SIZE
from tests.games.writing_steps import compose, get_hidden_value, has_badge
from tests.table import GM_ONLY, get_text

POST_COUNT = 60


@pytest.fixture
def posts(table):
    return [table.other_player.create_post(f"Mensaje {n}") for n in range(POST_COUNT)]


def count_unread(person):
    viewer, scene = person.viewer, person.table.scene
    return select_unread_items(
        viewer, scene, get_bookmark(viewer, scene).position
    ).count()


def report_seen(person, *items):
    positions = ",".join(str(item.position) for item in items)
    return person.send("scene-seen", person.table.scene.pk, positions=positions).json()


def test_the_latest_page_and_a_permalink_leave_earlier_posts_unread(table, posts):
    assert "Earlier posts are still unread" in table.player.read_scene()
    table.player.read_scene(**{"from": posts[30].position})
    assert count_unread(table.player) == POST_COUNT


def test_without_javascript_the_page_with_the_first_unread_post_is_read(table, posts):
    for page_number in (1, 2):
        first = posts[(page_number - 1) * PAGE_SIZE]
        table.player.read_scene(**{"from": first.position})
        assert count_unread(table.player) == POST_COUNT - page_number * PAGE_SIZE


def test_loading_a_page_writes_nothing(table, posts):
    assert table.player.client
    with CaptureQueriesContext(connection) as queries:
        table.player.read_page("scene", table.scene.pk, **{"from": 0})
    assert {query["sql"].split()[0] for query in queries} <= {
        "SELECT",
        "EXECUTE",
        "PREPARE",
    }


def test_only_consecutive_seen_posts_count(table, posts):
    report_seen(table.player, *posts[:3], *posts[4:9])
    assert count_unread(table.player) == POST_COUNT - 3
    report_seen(table.player, *posts[3:9])
    assert count_unread(table.player) == POST_COUNT - 9


def test_hidden_and_own_posts_are_no_gap(table):
    first = table.other_player.create_post("Uno")
    table.other_player.create_post("Psst", to=GM_ONLY)
    table.player.create_post("Mío")
    assert not report_seen(table.player, first, table.other_player.create_post("Dos"))[
        "hasUnread"
    ]


def test_a_position_that_is_no_item_moves_nothing(table):
    table.player.send("scene-seen", table.scene.pk, positions=f"{10**17},x,-1")
    table.other_player.create_post("Después")
    assert count_unread(table.player) == 1


def test_seeing_a_mention_clears_its_notice_and_not_the_posts_before_it(table, posts):
    mention = table.other_player.create_post("@Ruan")
    assert has_badge(table.player)
    assert report_seen(table.player, mention)["news"] is False
    assert count_unread(table.player) == POST_COUNT + 1


def test_answering_from_the_first_page_warns_with_a_count_and_skips_nothing(
    table, posts
):
    first_page = table.player.get("scene", table.scene.pk, **{"from": 0})
    table.player.read_scene(**{"from": 0})
    warning = compose(table.player, read_to=get_hidden_value(first_page, "read_to"))
    assert f"There are {POST_COUNT - PAGE_SIZE} posts that you" in get_text(warning)
    again = compose(table.player, read_to=get_hidden_value(warning, "read_to"))
    assert again.status_code == 302
    assert count_unread(table.player) == POST_COUNT - PAGE_SIZE


def test_mark_as_read_and_mark_unread_from_here(table, posts):
    page = table.player.read_page("scene", table.scene.pk, **{"from": 0})
    assert f"/posts/{posts[-1].pk}/read/" in page
    table.other_player.create_post("Llega después")
    table.player.send("item-read", posts[-1].pk)
    assert count_unread(table.player) == 1
    for index in (50, 55):
        table.player.send("item-unread", posts[index].pk)
        assert count_unread(table.player) == 11
    assert table.player.get("unread", table.scene.pk).url.endswith(posts[50].pk)


def test_a_scene_played_and_closed_during_an_absence_is_unread(table):
    scene = create_scene(table.gm.viewer, title="Sin ti")
    table.other_player.create_post("Pasó", scene=scene)
    update_scene(table.gm.viewer, scene, title=scene.title, is_closed=True)
    accept_invitation(table.stranger.user, table.invitation)
    assert "Sin ti" in table.player.read_page("home")
    assert "Sin ti" not in table.stranger.read_page("home")
