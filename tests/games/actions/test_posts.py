import re

import pytest
from django.core.exceptions import PermissionDenied

from games.access.viewer import GM_KEY
from games.actions.campaigns.settings import update_campaign
from games.actions.posts.deleting import delete_post, restore_post
from games.actions.posts.editing import edit_post
from games.actions.roster.characters import (
    create_character,
    retire_character,
    transfer_character,
)
from games.actions.scenes.lifecycle import set_scene_characters, update_scene
from games.models.posts import Post
from tests.games.routes import OWNER, PLAYERS
from tests.table import build_audience_request, get_text


def post(table, **fields):
    form = {"voice": table.player.voice, "audience": "everyone", "text": "Hola"}
    return table.player.send("scene-post", table.scene.pk, **form | fields)


def list_posts(table):
    return Post.objects.filter(item__scene=table.scene).order_by("item__position")


def test_a_post_shows_its_text_and_its_notes_apart(table):
    response = post(table, text="*Entro*", notes="Gasto un punto")
    assert response.url == f"/posts/{list_posts(table).get().pk}/"
    page = table.other_player.read_page("scene", table.scene.pk)
    assert '<div class="prose"><p><em>Entro</em></p>' in page
    assert "Game notes</span><p>Gasto un punto</p>" in page


def test_a_double_submit_makes_one_post(table):
    assert (
        post(table, csrfmiddlewaretoken="a").url
        == post(table, csrfmiddlewaretoken="a").url
    )
    assert list_posts(table).count() == 1


def test_the_same_words_from_a_new_form_or_new_words_from_an_old_one_are_posted(table):
    post(table, csrfmiddlewaretoken="a")
    post(table, csrfmiddlewaretoken="b")
    post(table, csrfmiddlewaretoken="a", text="Otra cosa")
    assert [p.text for p in list_posts(table)] == ["Hola", "Hola", "Otra cosa"]


def test_the_limit_counts_characters_as_typed(table):
    text = ("ñ" * 49 + "\r\n") * 999 + "ñ" * 50
    assert post(table, text=text).status_code == 302
    refused = post(table, text=text + "!")
    assert "50001 characters, and the limit is 50000" in get_text(refused)
    assert list_posts(table).count() == 1


@pytest.mark.parametrize(
    "fields, message",
    [
        ({"audience": "chosen"}, "Tick at least one recipient"),
        ({"recipients": "someone"}, "You ticked recipients"),
        ({"audience": "chosen", "recipients": "nobody"}, "not in this scene"),
        ({"audience": "blind"}, "valid choice"),
        ({"voice": GM_KEY}, "cannot speak as that character"),
        ({"notes": "a\0b"}, "Null characters"),
    ],
)
def test_a_refused_post_says_why_and_keeps_the_text(table, fields, message):
    response = post(table, text="Mi <gran> turno", **fields)
    assert response.status_code == 422
    assert message in get_text(response)
    assert "Mi &lt;gran&gt; turno</textarea>" in get_text(response)
    assert not list_posts(table).exists()


def test_an_empty_post_is_refused(table):
    assert "Write something first" in get_text(post(table, text=" \r\n "))


@pytest.mark.parametrize(
    "obstacle",
    [
        lambda t: update_scene(t.gm.viewer, t.scene, title="T", is_closed=True),
        lambda t: update_campaign(t.gm.viewer, status="finished"),
        lambda t: retire_character(
            t.gm.viewer, t.player.campaign_character, is_retired=True
        ),
        lambda t: t.player.send("logout"),
    ],
    ids=["closed", "finished", "retired", "logged out"],
)
def test_a_post_that_comes_too_late_is_handed_back(table, obstacle):
    obstacle(table)
    assert "Mi turno</textarea>" in get_text(post(table, text="Mi turno"))
    assert not list_posts(table).exists()


def test_a_preview_saves_nothing(table):
    form = {"voice": table.player.voice, "audience": "everyone", "text": "**Sí**"}
    response = table.player.send("scene-preview", table.scene.pk, **form)
    assert "<strong>Sí</strong>" in get_text(response)
    assert not table.scene.items.exists()


def test_nobody_speaks_in_another_players_voice(table):
    with pytest.raises(PermissionDenied):
        table.other_player.create_post("Soy Ruan", voice=table.player.voice)


def test_the_gm_plays_anothers_character_only_marked_as_such(table):
    table.player.create_post("Soy Ruan")
    assert "Played by the GM" not in table.spectator.read_page("scene", table.scene.pk)
    table.gm.create_post("Y yo", voice=table.player.voice)
    assert "Played by the GM" in table.spectator.read_page("scene", table.scene.pk)


def test_a_player_chooses_among_their_characters(table):
    second = create_character(table.player.viewer, name="Eco")
    assert table.player.create_post("Hola", voice=second.pk).character.name == "Eco"


def test_the_history_keeps_each_version_and_says_when_the_gm_wrote_it(table):
    item = table.player.create_post("Uno")
    edit_post(table.player.viewer, item.post, text="Dos", notes="")
    edit_post(table.player.viewer, item.post, text="Dos", notes="")
    edit_post(table.gm.viewer, item.post, text="Tres", notes="")
    history = table.other_player.read_page("post-history", item.pk)
    order = [history.index(text) for text in ("edited by the GM", "Tres", "Dos", "Uno")]
    assert order == sorted(order)
    assert history.count("<article") == 3


def test_editing_the_words_leaves_the_recipients_alone(table):
    item = table.gm.create_post("Uno", to=build_audience_request(table.player))
    assert (
        'value="unchanged" id="id_audience_0" required checked'
        in table.gm.read_page("post-edit", item.pk)
    )
    table.gm.send("post-edit", item.pk, text="Dos", audience="unchanged")
    assert table.get_readers(item) == OWNER


def test_an_edit_with_bad_recipients_saves_nothing(table):
    item = table.gm.create_post("Uno")
    assert (
        table.gm.send("post-edit", item.pk, text="Dos", audience="chosen").status_code
        == 422
    )
    assert list_posts(table).get().text == "Uno"


def test_deleting_hides_a_post_and_restoring_gives_it_its_readers_back(table):
    item = table.player.create_post(
        "Psst", to=build_audience_request(table.other_player)
    )
    for _twice in range(2):
        delete_post(table.player.viewer, item.post)
    assert table.get_readers(item) == OWNER
    restore_post(table.player.viewer, item.post)
    assert table.get_readers(item) == PLAYERS


def test_a_player_cannot_undo_or_edit_round_the_gms_deletion(table):
    item = table.player.create_post("Fuera de tono")
    delete_post(table.gm.viewer, item.post)
    assert table.player.send("post-restore", item.pk).status_code == 403
    table.player.send("post-edit", item.pk, text="Otra vez", audience="everyone")
    assert table.get_readers(item) == OWNER


def test_neither_player_rewrites_the_posts_of_a_character_that_changed_hands(table):
    item = table.player.create_post("Mío")
    transfer_character(
        table.gm.viewer,
        table.player.campaign_character,
        player=table.other_player.member,
    )
    for person in (table.player, table.other_player):
        assert person.get("post-edit", item.pk).status_code == 403


def test_a_post_waits_if_the_scene_gained_readers_while_it_was_written(table):
    table.scene = table.create_private_scene(table.player)
    table.gm.create_post("A solas")

    def get_seen_value(page):
        return re.search(r'name="seen" value="(\w+)"', page)[1]

    seen = get_seen_value(table.player.read_page("scene", table.scene.pk))
    set_scene_characters(table.gm.viewer, table.scene, cast=None)
    previewed = table.player.send("scene-preview", table.scene.pk, text="A", seen=seen)
    warning = get_text(
        post(table, text="Veneno", seen=get_seen_value(get_text(previewed)))
    )
    assert "new readers: Everyone" in warning and "Veneno</textarea>" in warning
    assert list_posts(table).count() == 1
    assert post(table, text="Veneno", seen=get_seen_value(warning)).status_code == 302


def test_a_preview_does_not_make_a_resent_post_a_new_one(table):
    sent = {"text": "Hola", "csrfmiddlewaretoken": "same"}
    answer = table.player.send("scene-preview", table.scene.pk, **sent)
    assert 'name="csrfmiddlewaretoken" value="same"' in get_text(answer)


def test_an_edit_does_not_replace_another_unseen(table):
    item = table.player.create_post("Uno")

    def save(page):
        version = re.search(r'name="written_at" value="([^"]+)"', page)[1]
        form = {"text": "Tres", "audience": "unchanged", "written_at": version}
        return table.player.send("post-edit", item.pk, **form)

    opened = table.player.read_page("post-edit", item.pk)
    edit_post(table.gm.viewer, item.post, text="Dos", notes="")
    warning = get_text(save(opened))
    assert "meanwhile" in warning and list_posts(table).get().text == "Dos"
    save(warning)
    assert list_posts(table).get().text == "Tres"


def test_a_player_cannot_widen_what_the_gm_narrowed(table):
    item = table.player.create_post("Spoiler")
    table.gm.send("post-edit", item.pk, text="Spoiler", audience="gm")
    table.player.send("post-edit", item.pk, text="Spoiler", audience="everyone")
    assert table.get_readers(item) == OWNER
