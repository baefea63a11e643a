"""Ordering a book, making it, and knowing whether it may still be handed out."""
from pathlib import Path
from typing import Callable, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.core.progress import Progress
from games.models.jobs import Job, JobKind, State
from games.selectors.snapshot import open_snapshot
from games.tasks.queue import enqueue
from games.transfer.books import pdf
from games.transfer.books.book import Book
from games.transfer.books.fingerprint import compute_fingerprint
from games.transfer.books.zip_formats import write_epub, write_html


class Format(NamedTuple):
    label: str
    # It answers with the ending for the file's name.
    write: Callable[[Book, Path], str]


FORMATS = {
    "epub": Format(_("EPUB, for a reader or a phone"), write_epub),
    "pdf": Format(_("PDF, for printing"), pdf.write_pdf),
    "html": Format(_("Web pages in a zip, for any browser"), write_html),
}
_NO_END = 2**62


def _build_book(job: Job, viewer: Viewer) -> Book:
    return Book(
        viewer, job.options["scene"], job.options["with_rolls"], job.options["until"]
    )


def is_still_true(job: Job, viewer: Viewer) -> bool:
    return job.options.get("fingerprint") == compute_fingerprint(
        _build_book(job, viewer)
    )


def order_book(
    viewer: Viewer, user_id: int | None, *, format: str, scene: str, with_rolls: bool
) -> Job:
    """One that is made already, or is being made, serves again."""
    items = Book(viewer, scene, with_rolls, _NO_END).items()
    until = items.aggregate(last=Max("position"))["last"]
    if until is None:
        raise ValidationError(_("Nothing here yet."))
    if format == "pdf" and items[pdf.MAX_ITEMS :].exists():
        raise ValidationError(
            _("A PDF takes at most %(limit)d posts. Choose one scene, or EPUB."),
            params={"limit": pdf.MAX_ITEMS},
        )
    options = {
        "format": format,
        "scene": scene,
        "with_rolls": with_rolls,
        "until": until,
    }
    earlier = viewer.campaign.jobs.filter(
        kind=JobKind.BOOK, user=user_id, language=get_language()
    )
    for job in earlier.exclude(state=State.FAILED):
        is_same = options.items() <= job.options.items()
        if is_same and (job.state != State.DONE or is_still_true(job, viewer)):
            return job
    return enqueue(JobKind.BOOK, user_id, campaign=viewer.campaign, options=options)


def make_book(job: Job, viewer: Viewer, progress: Progress) -> None:
    book = _build_book(job, viewer)
    book.progress = progress
    with open_snapshot():
        job.options["fingerprint"] = compute_fingerprint(book)
        job.options["ending"] = FORMATS[job.options["format"]].write(book, job.file)
    job.save(update_fields=["options"])
