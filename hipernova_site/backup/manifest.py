"""Checks a backup against its manifest, before anything is written."""
import re
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _

from games.transfer import zips
from games.transfer.record import Record
from hipernova_site.backup import tables


class Manifest(NamedTuple):
    # Each app's last migration.
    targets: list[Any]
    rows: int
    uploads: list[str]
    secret_key: bytes


def _parse_targets(record: Record, loader: MigrationLoader) -> list[Any]:
    with record.catch_malformed("migrations"):
        applied = {(app, name) for app, name in record.get("migrations", list)}
    record.require(all(isinstance(s, str) for m in applied for s in m), "migrations")
    if not applied <= loader.graph.nodes.keys():
        raise ValidationError(_("The file is from a newer Hipernova than this site's."))
    # Asked for an earlier one too, Django would go back to it.
    targets = list(dict(sorted(applied)).items())
    needed = {each for last in targets for each in loader.graph.forwards_plan(last)}
    record.require(applied == needed, "migrations")
    return targets


def check_manifest(reader: zips.Reader, values: dict[str, Any]) -> Manifest:
    record, loader = Record(values, zips.MANIFEST), MigrationLoader(None)
    targets, files = _parse_targets(record, loader), record.get("files", dict)
    uploads = [name for name in reader.sizes if name.startswith(tables.UPLOADS)]
    for name in uploads:
        if not tables.UPLOAD_NAME.fullmatch(name.removeprefix(tables.UPLOADS)):
            raise zips.build_malformed_error(name[:100])
    models = tables.iter_backed_up_models(loader.project_state(targets).apps)
    expected = {tables.SECRET_KEY, *uploads, *map(tables.get_file_name, models)}
    record.require(targets and files.keys() == expected, "files")
    for name, digest in files.items():
        if reader.digest(name) != digest:
            raise ValidationError(f"{name} has changed since the backup was taken.")
    key = reader.file(tables.SECRET_KEY, 1_000)
    if not re.fullmatch(rb"[!-~]+", key):
        raise zips.build_malformed_error(tables.SECRET_KEY)
    return Manifest(targets, record.get("rows", int), uploads, key)
