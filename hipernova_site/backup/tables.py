"""Which tables a backup holds, and how their rows become JSON and come back."""
import re
from datetime import timedelta
from pathlib import Path
from typing import Any, ContextManager, Iterator

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.db import connection, models

from games.markup.portable import is_ours
from games.transfer import zips

FORMAT, VERSION = "hipernova-backup", 1
UPLOADS, SECRET_KEY = "uploads/", "secret-key"
UPLOAD_NAME = re.compile(r"([a-z0-9]{1,30}/){1,2}\w{1,60}\.webp", re.ASCII)
# Everyone logs in again, and every log goes on with a new secret.
_LEFT_OUT = {"sessions.session", "games.pendingsecret", "games.job", "accounts.attempt"}


def open_backup(path: Path) -> ContextManager[tuple[zips.Reader, dict]]:
    return zips.open_reader(path, FORMAT, VERSION, zips.OPERATOR_LIMITS)


def iter_backed_up_models(apps: Apps) -> Iterator[Any]:
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label_lower not in _LEFT_OUT:
            yield model


def get_file_name(model: Any) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def list_columns(model: Any) -> list[Any]:
    return sorted(model._meta.concrete_fields, key=lambda field: field.attname)


def _convert_value(field: Any, value: Any) -> Any:
    if field.name.endswith("html") and not is_ours(value):
        raise ValueError("HTML that Hipernova does not write")
    if isinstance(field, models.FileField) and value:
        if not UPLOAD_NAME.fullmatch(value):
            raise ValueError("a path outside the uploads")
    if value is not None and isinstance(field, models.DurationField):
        value = timedelta(seconds=value)
    return field.get_db_prep_save(field.to_python(value), connection)


def read_rows(reader: zips.Reader, model: Any) -> Iterator[tuple[list[Any], int]]:
    """Yield each row of `model` as database values, with its size in the archive."""
    fields, lines = list_columns(model), reader.lines(get_file_name(model))
    names = [field.attname for field in fields]
    if next(lines, ("", None))[1] != names:
        raise zips.build_malformed_error(f"{get_file_name(model)}:1")
    for location, values, size in lines:
        try:
            row = [_convert_value(*each) for each in zip(fields, values, strict=True)]
        except (ValidationError, ValueError, TypeError, LookupError, OverflowError):
            raise zips.build_malformed_error(location) from None
        yield row, size
