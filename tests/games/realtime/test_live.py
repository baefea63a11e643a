import json
import re
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.actions.dice.rolls import reveal_roll
from games.actions.members.membership import (
    accept_invitation,
    change_role,
    remove_member,
)
from games.actions.posts.deleting import delete_post, restore_post
from games.actions.posts.editing import edit_post
from games.actions.roster.characters import transfer_character
from games.actions.rulings.withdrawing import withdraw_roll
from games.actions.scenes.lifecycle import set_scene_characters
from games.realtime.frames import CLOSE, build_frames
from tests.games.routes import ALL, OWNER
from tests.table import (
    BLIND,
    EVERYONE,
    GM_ONLY,
    Person,
    build_audience_request,
    make_user,
)


@pytest.fixture
def pages(pages, table):
    table.publish()
    for role, person in table.get_people().items():
        pages.open(role, person, table.scene)
    return pages


def test_a_post_reaches_exactly_its_readers(table, pages):
    assert set(pages.capture_frames(lambda: table.player.create_post("A"))) == ALL
    assert (
        set(pages.capture_frames(lambda: table.player.create_post("B", to=GM_ONLY)))
        == OWNER
    )


def test_a_narrowed_post_leaves_the_pages_that_had_it(table, pages):
    item = table.gm.create_post(
        "A", to=build_audience_request(table.player, table.other_player)
    )
    frames = pages.capture_frames(
        lambda: edit_post(
            table.gm.viewer,
            item.post,
            text="B",
            notes="",
            address=build_audience_request(table.player),
        )
    )
    assert set(frames) == OWNER | {"other_player"}
    assert [json.loads(f) for f in frames["other_player"]] == [
        {"id": item.pk, "html": ""},
        # The post that they owed goes too, and so does its notice.
        {"news": False},
        {"refresh": True},
    ]


def parse_items(html):
    return dict(
        (item_id, html)
        for html, item_id in re.findall(
            r'(<article id="i-(\w+)".*?</article>)', html, re.S
        )
    )


@pytest.mark.parametrize("seed", range(4))
def test_an_old_page_and_its_frames_make_a_fresh_page(table, pages, seed):
    random, gm = Random(seed), table.gm.viewer
    addresses = [
        EVERYONE,
        GM_ONLY,
        build_audience_request(table.player),
        build_audience_request(table.other_player),
    ]
    posts, rolls = [table.player.create_post("Primero").post], []

    def perform_step():
        speaker = random.choice([table.gm, table.player, table.other_player])
        post, address = random.choice(posts), random.choice(addresses)
        post.refresh_from_db()
        step = random.randrange(6)
        if step == 0:
            posts.append(speaker.create_post("Nuevo", to=address).post)
        elif step == 1:
            rolls.append(speaker.roll_notation(to=random.choice([BLIND, GM_ONLY])).roll)
        elif step == 2 and rolls:
            reveal_roll(gm, rolls[-1])
            withdraw_roll(gm, rolls.pop(), reason="Error")
        elif post.deleted_by:
            restore_post(gm, post)
        elif step == 3:
            delete_post(gm, post)
        else:
            edit_post(gm, post, text=str(random.random()), notes="", address=address)

    def load_fresh_page():
        people = table.get_people().items()
        return {
            role: parse_items(p.read_page("scene", table.scene.pk))
            for role, p in people
        }

    # The public reads a scene only while it has a post for them.
    table.gm.create_post("Empieza")
    shown = load_fresh_page()
    for _ in range(20):
        for role, frames in pages.capture_frames(perform_step).items():
            for frame in map(json.loads, frames):
                if "id" in frame:
                    shown[role][frame["id"]] = frame["html"].strip()
    assert {
        r: {i: h for i, h in shown[r].items() if h} for r in shown
    } == load_fresh_page()


def test_the_cost_of_a_frame_does_not_grow_with_the_watchers(table, pages):
    event, *_rest = pages.capture_events(lambda: table.player.create_post("A"))

    def count_queries():
        with CaptureQueriesContext(connection) as captured:
            assert len(build_frames(event, list(pages.watchers.values()))) == len(
                pages.watchers
            )
        return len(captured)

    few = count_queries()
    for number in range(20):
        person = Person(table, make_user(f"fan{number}"))
        if number % 2:
            accept_invitation(person.user, table.invitation)
        pages.open(number, person, table.scene)
    assert count_queries() == few


LOSSES = {
    "removed": lambda t: remove_member(t.gm.viewer, t.player.member),
    "demoted": lambda t: change_role(t.gm.viewer, t.player.member, role="spectator"),
    "character taken": lambda t: transfer_character(
        t.gm.viewer, t.player.campaign_character, player=None
    ),
    "logged out": lambda t: t.player.send("logout"),
    "suspended": lambda t: t.admin.send("admin:accounts_user_change", t.player.user.pk),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_losing_access_closes_that_socket_alone(table, pages, loss):
    assert pages.capture_frames(lambda: LOSSES[loss](table)) == {"player": [CLOSE]}


def test_a_revocation_that_sent_no_event_still_stops_the_next_frame(table, pages):
    table.player.user.set_password("changed from the command line")
    table.player.user.save()
    assert pages.capture_frames(lambda: table.other_player.create_post("A"))[
        "player"
    ] == [CLOSE]


def test_going_private_closes_the_sockets_of_the_public(table, pages):
    closed = pages.capture_frames(lambda: table.publish(False))
    assert closed == dict.fromkeys(
        ["applicant", "removed", "stranger", "admin", "anonymous"], [CLOSE]
    )


def test_narrowing_a_scene_makes_its_readers_catch_up(table, pages):
    closed = pages.capture_frames(
        lambda: set_scene_characters(table.gm.viewer, table.scene, cast=[])
    )
    assert closed["anonymous"] == closed["player"] == [CLOSE]


def test_catching_up_on_nothing_new_transfers_nothing(table):
    table.gm.create_post("A")
    url = f"/scenes/{table.scene.pk}/updates/"
    etag = table.player.client.get(url)["ETag"]
    table.gm.create_post("B", to=GM_ONLY)
    assert table.player.client.get(url, HTTP_IF_NONE_MATCH=etag).status_code == 304
    table.gm.create_post("C")
    assert table.player.client.get(url, HTTP_IF_NONE_MATCH=etag).status_code == 200
