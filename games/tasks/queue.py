import shutil
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.actions.campaigns.deletion import delete_campaign
from games.actions.storage import require_free_space
from games.models.jobs import Job, JobKind, State

LIFETIME = timedelta(days=1)
UPLOAD_LIFETIME = timedelta(hours=6)
# For one account, or for all the readers who have none.
MAX_WAITING = 5
MAX_FINISHED_JOBS = {JobKind.BOOK: 30, JobKind.EXPORT: 3, JobKind.IMPORT: 3}
_BUSY = (State.QUEUED, State.RUNNING)
# A working process touches its progress file far more often.
HEARTBEAT_TIMEOUT_SECONDS = 120


@transaction.atomic
def enqueue(kind: JobKind, user_id: int | None, **details: Any) -> Job:
    require_free_space()
    mine = Job.objects.filter(user=user_id)
    if mine.filter(state__in=_BUSY).count() >= MAX_WAITING:
        raise PermissionDenied(
            _("The server is busy with other files. Try again soon.")
        )
    at_rest = mine.filter(kind=kind).exclude(state__in=_BUSY)
    for old in at_rest.order_by("-created_at")[MAX_FINISHED_JOBS[kind] - 1 :]:
        old.delete()
    details = {"state": State.QUEUED, "language": translation.get_language()} | details
    job = Job.objects.create(kind=kind, user_id=user_id, **details)
    job.directory.mkdir(mode=0o700, parents=True)
    job.progress_file.touch()
    return job


def claim_next() -> Job | None:
    job = Job.objects.filter(state=State.QUEUED).order_by("created_at").first()
    if job is None:
        return None
    # A partial copy of the data directory may lack it.
    job.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    job.progress_file.touch()
    is_mine = Job.objects.filter(pk=job.pk, state=State.QUEUED).update(
        state=State.RUNNING
    )
    return job if is_mine else None


def fail(job_id: str, error: str = "") -> None:
    """If it is still running. A half-imported campaign goes with it."""
    job = Job.objects.filter(pk=job_id, state=State.RUNNING).first()
    if job is None:
        return
    if job.kind == JobKind.IMPORT and (campaign := job.campaign):
        if campaign.memberships.filter_current().exists():
            Job.objects.filter(pk=job_id).update(state=State.DONE)
            return
        delete_campaign(campaign)
    with translation.override(job.language):
        error = error or _("The work was cut short, and nothing was kept. Try again.")
    Job.objects.filter(pk=job_id).update(state=State.FAILED, error=error)
    job.file.unlink(missing_ok=True)


def clean_up_jobs() -> None:
    for job in Job.objects.filter(state=State.RUNNING):
        heard = job.progress_file.stat().st_mtime if job.progress_file.exists() else 0
        if time.time() - heard > HEARTBEAT_TIMEOUT_SECONDS:
            fail(job.pk)
    old = Job.objects.filter(created_at__lt=timezone.now() - LIFETIME)
    old.exclude(state=State.RUNNING).delete()
    Job.objects.filter(campaign=None, state=State.DONE).delete()
    Job.objects.filter(
        state=State.UPLOADING, created_at__lt=timezone.now() - UPLOAD_LIFETIME
    ).delete()
    _remove_orphan_directories()


def _remove_orphan_directories() -> None:
    # A new one's row may not be committed yet.
    settled = time.time() - 60
    directories = [
        f for f in settings.JOBS_DIR.glob("*") if f.stat().st_mtime < settled
    ]
    job_ids = set(Job.objects.values_list("pk", flat=True))
    for directory in directories:
        if directory.name not in job_ids:
            shutil.rmtree(directory, ignore_errors=True)
