from typing import IO

from django.core.files.base import ContentFile
from django.db.models.fields.files import FieldFile

from characters import picture_worker
from characters.pictures import create_named_file, run_worker

DIRECTORY = "portraits"


def make_portrait(upload: IO[bytes]) -> ContentFile:
    return create_named_file(
        run_worker(picture_worker.make_portrait, upload), DIRECTORY
    )


def copy_of(portrait: FieldFile) -> ContentFile | None:
    if not portrait:
        return None
    with portrait.open() as file:
        return create_named_file(file.read(), DIRECTORY)
