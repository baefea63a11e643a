"""An account's quota, and the site's floor of free space."""
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import Sum
from django.utils import timezone

from games.actions.campaigns.settings import create_campaign
from games.actions.pictures import UNUSED_LIFETIME, discard_unused_pictures
from games.models.jobs import Job
from games.models.pictures import Picture
from tests.games.actions.test_pictures import build_photo, upload
from tests.games.writing_steps import compose, get_composer_text
from tests.table import get_text


def get_stored_bytes(person):
    return person.user.memberships.aggregate(total=Sum("stored_bytes"))["total"]


def upload_import_piece(person, size):
    file = SimpleUploadedFile("a.zip", bytes(size))
    return person.send("import", file=file, has_more="on")


def test_a_full_quota_refuses_that_account_alone_and_keeps_its_text(table, settings):
    settings.ACCOUNT_QUOTA_BYTES = 2**20
    create_campaign(table.player.user, title="Otra")
    other_memberships = table.player.user.memberships.exclude(campaign=table.campaign)
    other_memberships.update(stored_bytes=2**20)
    for response in (
        compose(table.player, text="Corro"),
        upload(table.player, build_photo(), text="Corro"),
    ):
        assert "1 MB of storage" in get_text(response)
        assert get_composer_text(response) == "Corro"
    assert not table.scene.items.exists() and not Picture.objects.exists()
    assert compose(table.other_player).status_code == 302


def test_an_unused_picture_returns_its_size_to_the_quota(table):
    upload(table.player, build_photo())
    charged_bytes = get_stored_bytes(table.player)
    size = Picture.objects.get().file.size
    table.scene.drafts.all().delete()
    Picture.objects.update(created_at=timezone.now() - UNUSED_LIFETIME - timedelta(1))
    discard_unused_pictures()
    assert get_stored_bytes(table.player) == charged_bytes - size


def test_an_account_has_one_unfinished_import_within_its_quota(table, settings):
    settings.ACCOUNT_QUOTA_BYTES = 2**20
    for _attempt in range(3):
        upload_import_piece(table.stranger, 2**19)
    assert [job.file.stat().st_size for job in Job.objects.all()] == [2**19]
    assert "1 MB of storage" in get_text(upload_import_piece(table.stranger, 2**21))


@pytest.mark.parametrize("route", ["scene-post", "scene-roll"])
def test_under_the_floor_nothing_is_stored_and_pages_still_open(table, settings, route):
    settings.MIN_FREE_BYTES = 2**60
    response = compose(table.player, route, text="Corro", dice="1d6", nonce="a" * 16)
    assert "disk is almost full" in get_text(response)
    assert get_composer_text(response) == "Corro" and not table.scene.items.exists()
    assert "El puente" in table.player.read_scene()
    assert "disk is almost full" in table.admin.read_page("home")


def test_every_long_form_keeps_its_text_under_the_floor(table, settings):
    item, gm, text = table.gm.create_post("Llueve"), table.gm, "CASIOPEA"
    campaign_id, character_id = table.campaign.pk, table.player.voice
    campaign = {"title": "B", "system": "nsd20", "pace": 24, "status": "playing"}
    character = {"name": "Ruan", "description": text}
    notes = {"notes.text": text, "save": "", "base": '{"notes": {"text": ""}}'}
    settings.MIN_FREE_BYTES = 2**60
    for response in (
        gm.send("campaign-new", **campaign, seats=4, pitch=text),
        gm.send("character-new", campaign_id, **character),
        gm.send("character-edit", character_id, **character),
        gm.send("handout-new", campaign_id, title="Mapa", text=text),
        gm.send("gm-notes", character_id, **notes),
        gm.send("post-edit", item.pk, text=text, audience="everyone"),
    ):
        page = get_text(response)
        assert "disk is almost full" in page and f"{text}</textarea>" in page
