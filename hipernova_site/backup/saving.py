from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, Iterator

from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from games.core.progress import Progress
from games.selectors.snapshot import open_snapshot
from games.transfer import zips
from hipernova_site.backup import tables
from hipernova_site.backup.dice_logs import verify_dice_logs
from hipernova_site.backup.manifest import check_manifest


def _add_uploads(writer: zips.Writer) -> None:
    """Those that it has yet to get."""
    for path in settings.MEDIA_ROOT.rglob("*.webp"):
        name = path.relative_to(settings.MEDIA_ROOT).as_posix()
        member = tables.UPLOADS + name
        if tables.UPLOAD_NAME.fullmatch(name) and member not in writer.digests:
            with suppress(FileNotFoundError):
                writer.file(member, path.read_bytes())


def _iter_rows(model: Any, progress: Progress) -> Iterator[Any]:
    names = [field.attname for field in tables.list_columns(model)]
    yield names
    for row in model._base_manager.order_by("pk").values_list(*names).iterator(500):
        yield row
        progress.add()


def _write_backup(
    path: Path, apps: Apps, applied: list[Any], progress: Progress
) -> None:
    models = list(tables.iter_backed_up_models(apps))
    with zips.open_writer(path) as writer:
        # Before and after, for a picture that is replaced or added in between.
        _add_uploads(writer)
        with open_snapshot():
            progress.total = sum(model._base_manager.count() for model in models)
            for model in models:
                writer.lines(tables.get_file_name(model), _iter_rows(model, progress))
        _add_uploads(writer)
        writer.file(tables.SECRET_KEY, str(settings.SECRET_KEY).encode())
        manifest = {
            "format": tables.FORMAT,
            "version": tables.VERSION,
            "migrations": applied,
            "rows": progress.total,
            "files": dict(writer.digests),
        }
        writer.json(zips.MANIFEST, manifest)


def _verify_backup(path: Path, apps: Apps) -> None:
    """Run the checks of a restore, without writing anything."""
    with tables.open_backup(path) as (reader, manifest):
        check_manifest(reader, manifest)
        for model in tables.iter_backed_up_models(apps):
            deque(tables.read_rows(reader, model), maxlen=0)
    with open_snapshot():
        verify_dice_logs(apps)


def save_backup(path: Path, progress: Progress) -> None:
    """Save the database as it is, even if this version has yet to migrate it.

    Raises ValidationError if a restore would refuse the file. The file is then
    renamed and not deleted, since it may be the only copy of the data.
    """
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    apps = loader.project_state(applied).apps
    _write_backup(path, apps, applied, progress)
    try:
        _verify_backup(path, apps)
    except ValidationError as error:
        unverified_path = path.replace(path.with_name(f"{path.name}.unverified"))
        summary = (
            f"A restore would refuse this backup, which is kept as {unverified_path}."
        )
        raise ValidationError([summary, *error.messages]) from None
