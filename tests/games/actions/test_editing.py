"""Who learns of an edit to a post that has passages."""
import pytest

from tests.games.routes import OWNER, TABLE
from tests.games.writing_steps import edit, list_notices, read_by, wrap_secret
from tests.table import get_text

REREAD = "An edit is worth rereading: El puente"


def get_readers_of_edit_mark(table):
    people = table.get_people(TABLE).items()
    return {
        role for role, p in people if ">edited<" in p.read_page("scene", table.scene.pk)
    }


@pytest.mark.parametrize(
    "text, noticing",
    [
        (f"Dos {wrap_secret('Ruan')}", TABLE),
        (f"Uno {wrap_secret('Ruan', 'Otra')}", OWNER),
        ("Uno", OWNER),
        (
            f"Uno {wrap_secret('Ruan')} {wrap_secret('Hazel')}",
            {"gm", "co_gm", "other_player"},
        ),
    ],
    ids=["open text", "passage", "passage removed", "passage added"],
)
def test_only_those_who_read_a_difference_learn_of_an_edit(
    table, pages, text, noticing
):
    item = table.gm.create_post(f"Uno {wrap_secret('Ruan')}")
    people = table.get_people(TABLE)
    for role, person in people.items():
        pages.open(role, person, table.scene)
    frames = pages.capture_frames(
        lambda: edit(table.gm, item, text, is_worth_rereading=True)
    )
    assert set(frames) == get_readers_of_edit_mark(table) == noticing
    assert {r for r, p in people.items() if REREAD in list_notices(p)} == noticing - {
        "gm"
    }


def test_an_edit_tells_nobody_unless_it_is_flagged(table):
    item = table.player.create_post("Uno")
    table.player.send("post-edit", item.pk, text="Dos", audience="unchanged")
    assert list_notices(table.other_player) == []
    form = {"text": "Tres", "audience": "unchanged", "is_worth_rereading": "on"}
    table.player.send("post-edit", item.pk, **form)
    table.other_player.read_page("scene", table.scene.pk)
    assert list_notices(table.other_player) == [REREAD]


def test_each_version_in_the_history_has_its_own_passages_readers(table):
    item = table.gm.create_post(f"Uno {wrap_secret('Ruan', 'VIEJO')}")
    edit(table.gm, item, f"Uno {wrap_secret('Hazel', 'NUEVO')}")

    def read_history(person):
        page = person.read_page("post-history", item.pk)
        return page.count("<article"), "VIEJO" in page, "NUEVO" in page

    assert read_history(table.player) == (2, True, False)
    assert read_history(table.other_player) == (2, False, True)
    assert read_history(table.spectator) == (1, False, False)


def test_an_all_secret_post_that_gains_open_text_shows_no_past(table):
    item = table.gm.create_post(wrap_secret("Ruan"))
    edit(table.gm, item, f"Llueve {wrap_secret('Ruan')}")
    assert read_by(table.spectator, item) == "Llueve"
    assert get_readers_of_edit_mark(table) == OWNER
    edit(table.gm, item, wrap_secret("Ruan"))
    assert table.get_readers(item) == OWNER


def test_narrowing_a_post_takes_its_passages_from_those_left_out(table):
    text = f"Uno {wrap_secret('Ruan')}"
    item = table.gm.create_post(text)
    table.gm.send("post-edit", item.pk, text=text, audience="gm")
    assert "<mark>" not in table.player.read_page(
        "search", table.campaign.pk, q="casiopea"
    )


@pytest.mark.parametrize(
    "fields, shown",
    [
        ({"text": f"Dos {wrap_secret('Nadie')}"}, "Nobody here is called"),
        ({"text": f"Dos {wrap_secret('Ruan')}", "preview": ""}, "Only for: Ruan"),
    ],
)
def test_a_refused_or_previewed_edit_saves_nothing(table, fields, shown):
    item = table.gm.create_post("Uno")
    page = get_text(table.gm.send("post-edit", item.pk, audience="unchanged", **fields))
    assert shown in page and f"{fields['text']}</textarea>" in page
    assert read_by(table.gm, item) == "Uno"
