"""Turns an upload into an upright picture that carries nothing but pixels."""
import fcntl
import random
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, Callable, Iterator

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from characters import picture_worker as worker
from characters.ids import random_id

MAX_MEGABYTES = 10
MAX_WORKERS = 2
WORKER_TIMEOUT_SECONDS = 60


@contextmanager
def _acquire_worker_slot() -> Iterator[None]:
    """Each slot is a file lock, so the limit holds across the site's processes."""
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    attempts = [(slot, fcntl.LOCK_NB) for slot in range(MAX_WORKERS)]
    for slot, flag in [*attempts, (random.randrange(MAX_WORKERS), 0)]:
        with open(settings.DATA_DIR / f"picture-{slot}.lock", "a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | flag)
            except BlockingIOError:
                continue
            yield
            return


def run_worker(operation: Callable[[Any], bytes], picture: IO[bytes]) -> bytes:
    """Apply one of `worker`'s operations in a child process. Raises ValidationError."""
    picture.seek(0)
    exit_code = None
    with _acquire_worker_slot(), suppress(subprocess.TimeoutExpired):
        result = subprocess.run(
            [sys.executable, worker.__file__, operation.__name__],
            input=picture.read(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=dict[str, str](),
            cwd="/",
            timeout=WORKER_TIMEOUT_SECONDS,
        )
        if not (exit_code := result.returncode):
            return result.stdout
    if exit_code == worker.EXIT_TOO_MANY_PIXELS:
        message = _("The picture is larger than %(limit)d megapixels.")
        raise ValidationError(message, params={"limit": worker.MAX_MEGAPIXELS})
    if exit_code == worker.EXIT_INVALID:
        raise ValidationError(_("This is not a whole JPEG, PNG, WebP or GIF picture."))
    raise ValidationError(
        _("This picture could not be processed. Try a smaller one, or a JPEG.")
    )


def create_named_file(content: bytes, directory: str) -> ContentFile:
    return ContentFile(content, name=f"{directory}/{random_id()}.webp")


def make_picture(upload: IO[bytes], directory: str) -> ContentFile:
    return create_named_file(run_worker(worker.make_picture, upload), directory)


def is_stored(file: FieldFile) -> bool:
    return bool(file) and file.storage.exists(str(file.name))


def discard(file: FieldFile) -> None:
    if file:
        transaction.on_commit(partial(file.storage.delete, file.name))
