import os
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.urls import reverse

from games.actions.campaigns.deletion import purge_deleted_campaigns
from games.models.campaigns import Campaign
from games.models.jobs import Job, JobKind, State
from games.tasks import import_uploads
from games.tasks.queue import MAX_WAITING, claim_next, clean_up_jobs, enqueue
from tests.games.archive_steps import export_members, finish, order
from tests.table import get_text


def send_piece(person, content, **data):
    data["file"] = SimpleUploadedFile("c.zip", content)
    return person.client.post(reverse("import"), data, HTTP_HX_REQUEST="true")


def test_the_page_shows_progress_and_reloads_until_the_work_is_done(table):
    url = table.gm.send("export", table.campaign.pk).url
    claim_next().progress_file.write_text("42")
    response = table.gm.client.get(url)
    assert 'value="42"' in get_text(response) and response["Refresh"]
    Job.objects.update(state=State.DONE)
    assert "Refresh" not in table.gm.client.get(url)


def test_one_account_cannot_fill_the_queue(table):
    statuses = [
        table.gm.send("export", table.campaign.pk).status_code
        for _ in range(MAX_WAITING + 1)
    ]
    assert statuses == [302] * MAX_WAITING + [403]
    assert table.co_gm.send("export", table.campaign.pk).status_code == 302


def test_an_archive_arrives_in_pieces_and_a_piece_can_come_twice(table, tmp_path):
    export_members(table.campaign, tmp_path)
    content, person = (tmp_path / "out.zip").read_bytes(), table.stranger
    job_id = send_piece(person, content[:100], has_more=True).json()["job"]
    assert claim_next() is None
    assert send_piece(table.gm, b"x", job=job_id).status_code == 404
    send_piece(person, content[:100], job=job_id, has_more=True)
    send_piece(person, content[100:], job=job_id, offset=100)
    assert claim_next().file.read_bytes() == content


def test_an_upload_past_the_limit_is_refused(table, monkeypatch):
    monkeypatch.setattr(import_uploads, "MAX_IMPORT_BYTES", 10)
    job_id = send_piece(table.gm, b"x" * 8, has_more=True).json()["job"]
    assert "too large" in get_text(send_piece(table.gm, b"xxx", job=job_id, offset=8))


def test_a_refused_import_names_the_cause_and_keeps_no_file(table):
    job = finish(table.gm.send("import", file=SimpleUploadedFile("c.zip", b"PK")))
    assert "not a whole zip" in table.gm.read_page("job", job.pk)
    assert not job.file.exists()


def test_an_import_whose_process_died_is_undone(table):
    half = Campaign.objects.create(title="A medias")
    job = enqueue(JobKind.IMPORT, table.gm.user.pk, campaign=half, state=State.RUNNING)
    clean_up_jobs()
    assert Campaign.objects.filter(pk=half.pk).exists()
    os.utime(job.progress_file, (0, 0))
    clean_up_jobs()
    purge_deleted_campaigns()
    assert not Campaign.objects.filter(pk=half.pk).exists()
    assert "cut short" in table.gm.read_page("job", job.pk)


def test_a_file_is_gone_after_a_day(table):
    table.gm.create_post("Hola")
    old, new = order(table.gm), order(table.player)
    Job.objects.filter(pk=old.pk).update(created_at=F("created_at") - timedelta(days=1))
    for job in (old, new):
        os.utime(job.directory, (0, 0))
    clean_up_jobs()
    assert (old.directory.exists(), new.file.exists()) == (False, True)
