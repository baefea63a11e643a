"""Builds the database as the backup's version had it, fills it, and then migrates."""
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from games.actions.campaigns.deletion import delete_campaign_now
from games.core.progress import Progress
from games.models.campaigns import Campaign
from games.models.members import Role
from games.transfer import zips
from games.transfer.batches import iter_batches
from hipernova_site.backup import tables
from hipernova_site.backup.dice_logs import verify_dice_logs
from hipernova_site.backup.manifest import Manifest, check_manifest
from hipernova_site.environment import make_private

_OURS = ("accounts_", "auth_", "characters_", "django_", "games_")


def _check_is_empty() -> None:
    names = connection.introspection.table_names()
    with connection.cursor() as cursor:
        for table in {"accounts_user", "games_campaign"}.intersection(names):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise ValidationError(
                    "There is a site here already. Restore into an empty one."
                )
    if any(not name.startswith(_OURS) for name in names) or any(
        settings.MEDIA_ROOT.glob("*")
    ):
        raise ValidationError("The database or the data directory is not empty.")


def _drop_tables() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        for name in sorted(connection.introspection.table_names()):
            cursor.execute(
                f"DROP TABLE IF EXISTS {connection.ops.quote_name(name)}{cascade}"
            )


def _fill(reader: zips.Reader, model: Any, progress: Progress) -> None:
    quote, fields = connection.ops.quote_name, tables.list_columns(model)
    columns = ", ".join(quote(field.column) for field in fields)
    one_row = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        for batch in iter_batches(tables.read_rows(reader, model), lambda row: row[1]):
            cursor.execute(
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) "
                f"VALUES {', '.join([one_row] * len(batch))}",
                [value for row, _size in batch for value in row],
            )
            progress.add(len(batch))


def _fill_database(reader: zips.Reader, manifest: Manifest, progress: Progress) -> None:
    state = MigrationExecutor(connection).migrate(manifest.targets)
    models = list(tables.iter_backed_up_models(state.apps))
    progress.total = manifest.rows
    try:
        with transaction.atomic():
            for model in models:
                _fill(reader, model, progress)
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    except (IntegrityError, DataError, ValueError, OverflowError):
        raise ValidationError("The backup's rows do not fit together.") from None
    verify_dice_logs(state.apps)


def _add_uploads(reader: zips.Reader, names: list[str]) -> None:
    for name in names:
        path = settings.MEDIA_ROOT / name.removeprefix(tables.UPLOADS)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(reader.file(name, reader.sizes[name]))


def _delete_unfinished_imports() -> None:
    for campaign in Campaign.objects.exclude(memberships__role=Role.GM):
        delete_campaign_now(campaign)


def restore_backup(path: Path, progress: Progress) -> None:
    """Raises ValidationError, and then leaves the site as empty as it found it."""
    with tables.open_backup(path) as (reader, values):
        _check_is_empty()
        manifest = check_manifest(reader, values)
        make_private(settings.DATA_DIR)
        _drop_tables()
        try:
            _add_uploads(reader, manifest.uploads)
            _fill_database(reader, manifest, progress)
            call_command("migrate", verbosity=0)
            _delete_unfinished_imports()
        except BaseException:
            _drop_tables()
            shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)
            raise
        key_file = settings.DATA_DIR / tables.SECRET_KEY
        key_file.touch(mode=0o600)
        key_file.write_bytes(manifest.secret_key)
