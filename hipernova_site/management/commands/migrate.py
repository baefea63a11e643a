import fcntl
from contextlib import contextmanager
from typing import Any, Iterator

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import DatabaseError, connection

from hipernova_site.environment import make_private

_LOCK_NUMBER = int.from_bytes(b"hiper", "big")


@contextmanager
def _lock_sqlite() -> Iterator[None]:
    make_private(settings.DATA_DIR)
    with open(settings.DATA_DIR / "migrate.lock", "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def _lock_postgres() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK_NUMBER])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK_NUMBER])


_TURNS = {
    "sqlite": (_lock_sqlite, "HIPERNOVA_DATA"),
    "postgresql": (_lock_postgres, "DATABASE_URL"),
}


class Command(migrate.Command):
    help = "Bring the database up to date, one process at a time."

    def handle(self, *args: Any, **options: Any) -> None:
        turn, setting = _TURNS[connection.vendor]
        try:
            with turn():
                super().handle(*args, **options)
        except (DatabaseError, OSError) as error:
            raise CommandError(f"{str(error).strip()}\nCheck {setting}.") from error
