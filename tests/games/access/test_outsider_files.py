"""Books, feeds, the sitemap and exports are the same before and after a secret."""
import re

import pytest

from games.actions.posts.editing import edit_post
from games.models.drafts import Draft
from games.models.jobs import Job
from games.models.sheets import Note
from games.selectors.archive.urls import get_story_url
from tests.games.access.test_outsider import INSIDERS
from tests.games.archive_steps import (
    SECRET,
    add_picture_markup,
    download,
    download_book,
    export_members,
    finish,
    join_members,
    order,
    read,
    read_zip,
)
from tests.games.routes import ALL, OWNER


def add_secret_block(table):
    post = table.scene.items.earliest("position").post
    text = f"{post.text}[secreto=Ruan]{SECRET} {add_picture_markup(table)}[/secreto]"
    edit_post(table.gm.viewer, post, text=text, notes="")


SECRETS = INSIDERS | {add_secret_block: OWNER}
READERS = {"anonymous", "other_player"}


def strip_dates(files):
    return {n: re.sub(rb'modified">[^<]+', b"", text) for n, text in files.items()}


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret.__name__)
def test_a_secret_changes_no_file_of_an_outsiders(table, secret):
    table.publish()
    table.gm.create_post("Público")
    table.player.roll_notation()
    people = table.get_people(sorted(READERS & ALL - SECRETS[secret])).values()

    def take_snapshot():
        return [
            (
                strip_dates(download_book(person, with_rolls="on")),
                read(person, get_story_url(table.campaign, "feed")),
                person.read_page("sitemap"),
            )
            for person in people
        ]

    before = take_snapshot()
    jobs = [order(person, with_rolls="on") for person in people]
    secret(table)
    # That a book had gone out of date would itself tell of the secret.
    assert [order(person, with_rolls="on") for person in people] == jobs
    Job.objects.all().delete()
    assert take_snapshot() == before


def test_an_export_is_the_same_after_what_is_not_the_gms_to_take(table, tmp_path):
    table.player.create_post("Hola")
    before = export_members(table.campaign, tmp_path)
    member, user = table.player.member, table.player.user
    Note.objects.create(character_id=table.player.voice, key=member.pk, text=SECRET)
    table.player.send("draft", table.scene.pk, text=SECRET)
    assert Draft.objects.exists()
    table.applicant.create_post(SECRET, scene=table.application)
    add_picture_markup(table)
    user.email = "ruan@example.org"
    user.set_password(SECRET)
    user.save()
    assert export_members(table.campaign, tmp_path) == before


def test_an_export_has_no_pending_secret_and_is_its_gms_alone(table):
    table.player.create_post("Hola")
    job = finish(table.co_gm.send("export", table.campaign.pk))
    text = join_members(read_zip(download(table.co_gm, job)))
    next_secret = re.search(
        r'"secret": "(\w+)', table.gm.roll_notation().roll.entry.body
    )[1]
    assert "Hola" in text and next_secret not in text
    assert table.invitation.token not in text
    table.gm.send("member-role", table.co_gm.member.pk, role="player")
    for person in table.get_people().values():
        assert person.get("job-file", job.pk).status_code == 404
