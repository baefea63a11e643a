import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from games.actions.roster.characters import transfer_character
from games.models.handouts import Handout
from tests.games.gm_steps import upload
from tests.games.sheet_steps import extract_id, find_errors
from tests.table import get_text

GMS = {"gm", "co_gm"}


def write(table, route="handout-new", **data):
    data = {"title": "Letter", "text": "*Dear*", "image": upload()} | data
    return Handout.objects.get(
        pk=extract_id(table.gm.send(route, table.campaign.pk, **data))
    )


def get_readers(table, handout):
    text, image = (
        {
            role
            for role, person in table.get_people().items()
            if person.get(route, handout.pk).status_code == 200
        }
        for route in ("handout", "handout-image")
    )
    assert text == image
    return text


def test_a_handout_and_its_picture_reach_those_it_is_shown_to_now(table):
    table.publish()
    handout = write(table)
    assert get_readers(table, handout) == GMS
    for keys, shown in [
        ([table.player.voice], {"player"}),
        (["table"], {"player", "other_player", "spectator"}),
        ([], set()),
    ]:
        table.gm.send("handout", handout.pk, keys=keys)
        assert get_readers(table, handout) == GMS | shown


def test_a_reader_is_not_told_who_else_has_it(table):
    handout = write(table)
    table.gm.send(
        "handout", handout.pk, keys=[table.player.voice, table.other_player.voice]
    )
    assert "Letter" in table.player.read_page("handouts", table.campaign.pk)
    page = table.player.read_page("handout", handout.pk)
    assert "<em>Dear</em>" in page and "Hazel" not in page


def test_a_handout_goes_with_its_character(table):
    handout = write(table)
    table.gm.send("handout", handout.pk, keys=[table.player.voice])
    transfer_character(
        table.gm.viewer,
        table.player.campaign_character,
        player=table.other_player.member,
    )
    assert get_readers(table, handout) == GMS | {"other_player"}


@pytest.mark.parametrize(
    "route, key, status", [("note-new", "table", 403), ("handout-new", "story", 422)]
)
def test_a_note_is_never_shown_nor_a_handout_published(table, route, key, status):
    handout = write(table, route)
    assert table.gm.send("handout", handout.pk, keys=[key]).status_code == status
    assert get_readers(table, handout) == GMS


def test_an_edit_over_another_gms_is_refused_and_keeps_the_text(table):
    handout = write(table)
    form = {"title": "Letter", "written_at": handout.written_at.isoformat()}
    table.co_gm.send("handout-edit", handout.pk, text="Theirs", **form)
    page = get_text(table.gm.send("handout-edit", handout.pk, text="Mine", **form))
    handout.refresh_from_db()
    assert "meanwhile" in find_errors(page) and "Mine" in page
    assert handout.text == "Theirs" and handout.written_at.isoformat() in page


@pytest.mark.parametrize(
    "route, data",
    [
        ("handout-delete", {}),
        ("handout-edit", {"title": "Letter", "remove_image": "on"}),
    ],
)
def test_a_pictures_file_goes_with_it(
    table, django_capture_on_commit_callbacks, route, data
):
    handout = write(table)
    assert default_storage.exists(handout.image.name)
    with django_capture_on_commit_callbacks(execute=True):
        table.gm.send(route, handout.pk, **data)
    assert not default_storage.exists(handout.image.name)


def test_a_file_that_is_no_picture_is_refused(table):
    file = SimpleUploadedFile("map.png", b"<svg/>")
    response = table.gm.send("handout-new", table.campaign.pk, title="Map", image=file)
    assert response.status_code == 422 and not Handout.objects.exists()


@pytest.mark.parametrize(
    "route, field, fault",
    [
        ("handout-new", "image", {"title": "Map", "text": "[secreto]Trap[/secreto]"}),
        ("npc-new", "portrait", {"name": ""}),
    ],
)
def test_a_refused_form_says_that_its_picture_was_not_kept(table, route, field, fault):
    for files in ({}, {field: upload()}):
        response = table.gm.send(route, table.campaign.pk, **fault, **files)
        assert response.status_code == 422
        assert ("picture again" in get_text(response)) == bool(files)
