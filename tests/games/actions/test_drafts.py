from games.actions.drafts.post_drafts import MAX_DRAFTS
from games.actions.scenes.lifecycle import update_scene
from games.models.drafts import Draft
from tests.games.writing_steps import compose, get_composer_text, get_hidden_value


def save(person, text, page="a", **fields):
    return compose(person, "draft", text=text, draft_page=page, **fields)


def reopen(person, **query):
    return person.get("scene", person.table.scene.pk, **query)


def list_drafts():
    return sorted(draft.typed["text"] for draft in Draft.objects.all())


def test_a_draft_comes_back_with_its_recipients_and_only_for_its_writer(table):
    hazel = table.other_player.voice
    save(table.player, "CASIOPEA", audience="chosen", recipients=hazel, notes="Nota")
    page = table.player.read_page("scene", table.scene.pk)
    assert get_composer_text(page) == "CASIOPEA" and "Nota</textarea>" in page
    assert 'value="chosen" checked' in page and f'value="{hazel}" checked' in page
    assert "CASIOPEA" not in table.gm.read_page("scene", table.scene.pk)


def test_a_page_replaces_its_own_draft_and_no_other(table):
    save(table.player, "Uno")
    save(table.player, "Otra pestaña", page="b")
    save(table.player, "Dos")
    assert list_drafts() == ["Dos", "Otra pestaña"]
    other = Draft.objects.get(page="b")
    assert get_composer_text(reopen(table.player)) == "Dos"
    assert get_composer_text(reopen(table.player, draft=other.pk)) == "Otra pestaña"
    save(table.player, " ")
    assert list_drafts() == ["Otra pestaña"]


def test_going_on_from_a_draft_replaces_it_but_starting_over_keeps_it(table):
    for text, left in [("Abro la puerta y", []), ("Huyo", ["Abro la puerta"])]:
        Draft.objects.all().delete()
        save(table.player, "Abro la puerta")
        base = get_hidden_value(reopen(table.player), "draft_base")
        save(table.player, text, page="b", draft_base=base)
        assert list_drafts() == [*left, text]


def test_starting_over_keeps_a_draft_that_is_only_notes(table):
    save(table.player, "", notes="Gasto un punto")
    base = get_hidden_value(reopen(table.player), "draft_base")
    save(table.player, "Huyo", page="b", draft_base=base)
    assert list_drafts() == ["", "Huyo"]


def test_posting_clears_that_draft_alone(table):
    save(table.player, "Abro")
    save(table.player, "Para luego", page="b")
    compose(table.player, text="Abro la puerta", draft_page="a")
    assert list_drafts() == ["Para luego"]


def test_without_javascript_a_refusal_saves_a_draft(table):
    compose(table.player, text="[secreto]A medias")
    assert get_composer_text(reopen(table.player)) == "[secreto]A medias"


def test_a_closed_scene_still_takes_and_shows_a_draft(table):
    update_scene(table.gm.viewer, table.scene, title="T", is_closed=True)
    save(table.player, "Tarde")
    assert "Tarde</textarea>" in table.player.read_page("scene", table.scene.pk)


def test_only_its_writer_discards_a_draft(table):
    save(table.player, "Mío")
    draft = Draft.objects.get()
    for person, left in [(table.gm, ["Mío"]), (table.player, [])]:
        person.send("draft-discard", table.scene.pk, draft.pk)
        assert list_drafts() == left


def test_past_the_limit_a_new_draft_is_refused_and_none_is_dropped(table):
    for number in range(MAX_DRAFTS):
        save(table.player, f"Texto {number}", page=str(number))
    assert save(table.player, "Otro").status_code == 403
    assert save(table.player, "Cambiado", page="0").status_code == 200
    assert len(list_drafts()) == MAX_DRAFTS
