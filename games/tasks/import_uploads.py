"""Receives the file of an import job, in one request or in several chunks."""
from django.core.exceptions import ValidationError
from django.core.files import File
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from games.actions.storage import require_quota
from games.models.jobs import Job, JobKind, State
from games.tasks.queue import enqueue

MAX_IMPORT_BYTES = 2**30


def _get_file_size(job: Job) -> int:
    return job.file.stat().st_size if job.file.exists() else 0


def _start_upload(user_id: int) -> Job:
    """An account has one unfinished upload at a time, so any other is deleted."""
    for abandoned in Job.objects.filter(user=user_id, state=State.UPLOADING):
        abandoned.file.unlink(missing_ok=True)
        abandoned.delete()
    job = enqueue(JobKind.IMPORT, user_id, state=State.UPLOADING)
    job.file.touch()
    return job


def store_import_chunk(
    user_id: int, chunk: File, *, job_id: str, offset: int, is_last: bool
) -> Job:
    """Write `chunk` at `offset`, in a new job if `job_id` is empty.

    The job is queued once `is_last`.
    """
    uploads = Job.objects.filter(user=user_id, state=State.UPLOADING)
    job = get_object_or_404(uploads, pk=job_id) if job_id else _start_upload(user_id)
    if offset + chunk.size > MAX_IMPORT_BYTES or offset > _get_file_size(job):
        raise ValidationError(_("This file is too large."))
    waiting = Job.objects.filter(user=user_id, kind=JobKind.IMPORT).exclude(pk=job.pk)
    waiting_bytes = sum(map(_get_file_size, waiting))
    require_quota(waiting_bytes + offset + chunk.size, user=user_id)
    with job.file.open("r+b") as file:
        file.seek(offset)
        file.write(chunk.read())
    if is_last:
        Job.objects.filter(pk=job.pk).update(state=State.QUEUED)
    return job
