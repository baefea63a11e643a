"""What is kept is never stale, and never someone else's."""
import re

import pytest
from django.test import Client

from games.actions.campaigns.settings import update_campaign
from games.actions.dice.rolls import reveal_roll
from games.actions.fights.joining import Squad, add_combatants
from games.actions.members.erasure import delete_member_data
from games.actions.members.membership import choose_naming, leave, offer_gm_role
from games.actions.notifications.lifecycle import mark_all_read, notify
from games.actions.posts.deleting import delete_post
from games.actions.posts.editing import edit_post
from games.actions.roster.characters import create_character, update_character
from games.actions.rulings.withdrawing import withdraw_roll
from games.actions.scenes.lifecycle import create_scene, update_scene
from games.models.notifications import NoticeKind
from games.selectors.archive.urls import get_chapter_url, get_story_url
from games.selectors.timeline import rendering as drawing
from games.web.common import page_cache as kept_pages
from tests.table import BLIND, GM_ONLY, get_text, strip_tokens


def list_changes(table):
    gm, player = table.gm, table.player
    post = player.create_post("Uno").post
    yield
    edit_post(player.viewer, post, text="Dos", notes="")
    yield
    update_character(
        player.viewer, player.campaign_character, name="Ruán", description="Piloto"
    )
    yield
    choose_naming(player.viewer, is_named=True)
    yield
    roll = player.roll_notation(to=BLIND).roll
    yield
    reveal_roll(gm.viewer, roll)
    yield
    withdraw_roll(gm.viewer, roll, reason="No tocaba")
    yield
    update_scene(gm.viewer, table.scene, title=table.scene.title, is_closed=False)
    gm.create_post("Después", scene=create_scene(gm.viewer, title="La bodega"))
    yield
    update_campaign(gm.viewer, pitch="Otra historia", tags=["espacio"])
    yield
    create_character(table.other_player.viewer, name="Ivonne")
    yield
    gm_post = gm.create_post("Tres").post
    yield
    edit_post(gm.viewer, gm_post, text="Tres", notes="", address=GM_ONLY)
    yield
    delete_post(gm.viewer, post)
    yield
    player.send("draft", table.scene.pk, text="A medias", draft_page="a")
    yield
    player.send("draft", table.scene.pk, text="A medias, y más", draft_page="a")
    yield
    player.update_sheet({"aptitudes.agility": 7})
    yield
    add_combatants(gm.viewer, table.scene, [Squad(player.voice, is_ally=True)])
    yield
    notify(table.campaign, NoticeKind.JUDGED, [player.voice])
    yield
    mark_all_read(player.user)
    yield
    player.client.cookies["theme"] = "dark"
    yield
    player.user.username = "otro_nombre"
    player.user.save()
    yield
    offer_gm_role(gm.viewer, table.co_gm.member)
    yield
    leave(table.other_player.viewer)
    yield
    delete_member_data(player.member)
    yield


def test_a_kept_page_is_the_one_that_would_be_drawn_after_any_change(table):
    table.publish()
    campaign = table.campaign
    archive = [get_story_url(campaign), get_story_url(campaign, "feed")]
    archive.append(get_chapter_url(campaign, table.scene))
    visits = [(table.anonymous, path) for path in archive] + [
        (person, f"/scenes/{table.scene.pk}/")
        for person in table.get_people(
            ["gm", "player", "spectator", "anonymous"]
        ).values()
    ]

    def read_pages():
        return [strip_tokens(get_text(who.client.get(path))) for who, path in visits]

    for _step in list_changes(table):
        read_pages()
        kept = read_pages()
        kept_pages._pages.clear()
        drawing._render_cached.cache_clear()
        assert kept == read_pages()


def test_a_kept_public_page_costs_one_query(table, django_assert_num_queries):
    table.publish()
    table.player.create_post("Uno")
    path = get_chapter_url(table.campaign, table.scene)
    table.anonymous.client.get(path)
    table.player.send("draft", table.scene.pk, text="Escribiendo")
    with django_assert_num_queries(1):
        assert "Uno" in get_text(table.anonymous.client.get(path))


def test_an_accounts_page_is_neither_kept_nor_served_from_what_is(table):
    table.publish()
    path = get_story_url(table.campaign)
    for person in (table.stranger, table.anonymous, table.stranger):
        is_named = "user_stranger" in get_text(person.client.get(path))
        assert is_named == (person is table.stranger)


@pytest.mark.parametrize("route", ["chapter", "scene"])
def test_each_language_and_zone_has_its_own_copy(table, route):
    table.publish()
    table.gm.roll_notation()
    path = get_chapter_url(table.campaign, table.scene)
    client = table.anonymous.client
    seen = set()
    for language in ("es", "en"):
        for zone in ("Asia/Tokyo", "America/Lima"):
            client.cookies["zone"] = zone
            address = path if route == "chapter" else f"/scenes/{table.scene.pk}/"
            page = get_text(client.get(address, HTTP_ACCEPT_LANGUAGE=language))
            assert ("Narrador" in page) == (language == "es")
            seen.add(page)
    assert len(seen) == (4 if route == "scene" else 2)


def test_a_kept_scene_has_a_new_token_that_posts_from_another_device(table):
    path = f"/scenes/{table.scene.pk}/"
    table.player.client.get(path)
    phone = Client(enforce_csrf_checks=True)
    phone.force_login(table.player.user)
    for _press in range(2):
        response = phone.get(path)
        (token,) = set(re.findall(r'middlewaretoken" value="(\w+)', get_text(response)))
        form = {"voice": table.player.voice, "audience": "everyone", "text": "Otra vez"}
        sent = phone.post(f"{path}post/", form | {"csrfmiddlewaretoken": token})
        assert sent.status_code == 302
        # Its bookmark has moved, so the next page is drawn and kept anew.
        table.player.client.get(path)
    assert table.scene.items.count() == 2


def test_a_kept_scene_still_clears_its_notices(table):
    notify(table.campaign, NoticeKind.JUDGED, [table.player.voice])
    table.player.read_scene()
    notify(table.campaign, NoticeKind.NUDGE, [table.player.voice], scene=table.scene)
    table.player.read_scene()
    unread = table.player.member.notices.filter(is_read=False)
    assert [notice.kind for notice in unread] == [NoticeKind.JUDGED]
