"""A draft reaches no new readers unannounced, and does not return once published."""
import pytest

from games.actions.drafts.form_drafts import MAX_FORM_DRAFTS
from games.actions.scenes.lifecycle import set_scene_characters
from games.models import Draft, Post
from tests.games.routes import build_picture
from tests.games.writing_steps import compose, get_composer_text, get_hidden_value
from tests.table import get_text

TEXT = "Abro la puerta con mucho cuidado y miro dentro"


@pytest.mark.parametrize("method", ["reopened", "updated"])
def test_a_draft_for_a_restricted_scene_warns_of_its_new_readers(table, method):
    scene = table.create_private_scene(table.player)
    seen = get_hidden_value(table.player.get("scene", scene.pk), "seen")
    compose(table.player, "draft", scene=scene, text="CASIOPEA", seen=seen)
    set_scene_characters(table.gm.viewer, scene, cast=None)
    if method == "reopened":
        page = table.player.get("scene", scene.pk)
    else:
        page = compose(table.player, "scene", scene=scene, text="CASIOPEA", seen=seen)
    typed = {"scene": scene, "text": get_composer_text(page)}
    warning = compose(table.player, seen=get_hidden_value(page, "seen"), **typed)
    assert "The scene has new readers" in get_text(warning)
    again = compose(table.player, seen=get_hidden_value(warning, "seen"), **typed)
    assert again.status_code == 302


@pytest.mark.parametrize("offline_text", [TEXT, TEXT[:25], f"{TEXT} [[1d6]]"])
def test_text_published_from_another_device_does_not_return(table, offline_text):
    compose(table.player, "draft", text=TEXT[:4], draft_page="first", read_to=0)
    compose(table.player, text=f"{TEXT} [[1d6]]. No hay nadie.", draft_page="second")
    compose(table.player, "draft", text=offline_text, draft_page="first", read_to=0)
    assert not Draft.objects.exists()


def test_a_variant_of_a_published_text_is_listed_and_not_restored(table):
    compose(table.player, text=TEXT)
    variant = TEXT.replace("dentro", "dentor")
    compose(table.player, "draft", text=variant, draft_page="first", read_to=0)
    page = table.player.read_page("scene", table.scene.pk)
    assert get_composer_text(page) == ""
    assert variant in page and "since published a post like it" in page


def test_a_stale_tab_is_warned_before_it_publishes_the_same_text_again(table):
    compose(table.player, text=f"{TEXT}. No hay nadie.")
    warning = compose(table.player, text=TEXT, read_to=0)
    assert "already published a post like this" in get_text(warning)
    assert Post.objects.filter(item__scene=table.scene).count() == 1
    again = compose(
        table.player, text=TEXT, read_to=get_hidden_value(warning, "read_to")
    )
    assert again.status_code == 302


def get_form_draft(person, key):
    return person.get("form-draft", key=key).json()["values"]


def test_a_form_draft_is_private_and_lasts_until_its_form_is_saved(table):
    item, key = table.player.create_post("Hola"), "/edit/#text"
    table.player.send("form-draft", key=key, values="[]")
    assert get_form_draft(table.gm, key) == ""
    form = {"audience": "unchanged", "form_draft": key}
    for unsaved in ({"text": "[gm]x[/gm]"}, {"text": "Adiós", "preview": ""}):
        table.player.send("post-edit", item.pk, **form, **unsaved)
        assert get_form_draft(table.player, key) == "[]"
    table.player.send("post-edit", item.pk, text="Adiós", **form)
    assert get_form_draft(table.player, key) == ""


def test_the_oldest_form_draft_gives_way(table):
    for number in range(MAX_FORM_DRAFTS + 1):
        table.player.send("form-draft", key=number, values="[]")
    assert table.player.user.form_drafts.count() == MAX_FORM_DRAFTS
    assert get_form_draft(table.player, 0) == ""


def test_the_edit_page_takes_a_picture_without_javascript(table):
    item = table.player.create_post("Hola")
    form = {
        "text": "Mira",
        "audience": "unchanged",
        "upload": "",
        "picture": build_picture(),
    }
    assert "Mira\n\n![](/pictures/" in get_text(
        table.player.send("post-edit", item.pk, **form)
    )
    assert Post.objects.get(pk=item.pk).text == "Hola"
