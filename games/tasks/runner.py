"""What a job's own process does."""
from contextlib import contextmanager
from threading import Event, Thread
from typing import Iterator

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import translation
from django.utils.translation import gettext as _

from games.access.permissions import require_gm
from games.access.viewer import get_viewer
from games.core.progress import Progress
from games.models.jobs import Job, JobKind, State
from games.tasks.books import make_book
from games.tasks.queue import fail
from games.transfer.exporting import export_campaign
from games.transfer.importing import import_campaign

HEARTBEAT_SECONDS = 10


@contextmanager
def _run_heartbeat(job: Job) -> Iterator[None]:
    """The server gives up on a job whose progress file falls silent."""
    has_ended = Event()

    def send_heartbeats() -> None:
        while not has_ended.wait(HEARTBEAT_SECONDS):
            job.progress_file.touch()

    Thread(target=send_heartbeats, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()


def _dispatch_job(job: Job, progress: Progress) -> None:
    if job.kind == JobKind.IMPORT:
        assert job.user
        started = Job.objects.filter(pk=job.pk)
        import_campaign(
            job.file, job.user, progress, lambda new: started.update(campaign=new)
        )
        job.file.unlink()
        return
    if job.campaign is None:
        raise PermissionDenied(_("This does not exist, has expired, or is private."))
    viewer = get_viewer(job.campaign, job.user or AnonymousUser())
    if job.kind == JobKind.EXPORT:
        require_gm(viewer)
        export_campaign(viewer.campaign, job.file, progress)
    else:
        make_book(job, viewer, progress)


def run_job(job_id: str) -> None:
    job = Job.objects.get(pk=job_id, state=State.RUNNING)
    progress = Progress(lambda percent: job.progress_file.write_text(str(percent)))
    with _run_heartbeat(job), translation.override(job.language):
        try:
            _dispatch_job(job, progress)
        except ValidationError as error:
            fail(job_id, " ".join(error.messages))
        except PermissionDenied as reason:
            fail(job_id, str(reason))
        else:
            Job.objects.filter(pk=job_id).update(state=State.DONE)
