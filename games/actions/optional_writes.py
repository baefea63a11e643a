from contextlib import contextmanager, suppress
from typing import Callable, Iterator

from django.db import OperationalError, connection, transaction

TIMEOUT_MILLISECONDS = 100


@contextmanager
def _use_short_sqlite_timeout() -> Iterator[None]:
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {TIMEOUT_MILLISECONDS}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def write_unless_busy(write: Callable[[], None]) -> None:
    """Call `write` in a transaction, or skip it if it would wait for another writer.

    It is for bookkeeping during a GET, which must not keep its reader waiting.
    """
    with suppress(OperationalError):
        if connection.vendor == "sqlite":
            with _use_short_sqlite_timeout(), transaction.atomic():
                write()
        else:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(f"SET LOCAL lock_timeout = {TIMEOUT_MILLISECONDS}")
                write()
