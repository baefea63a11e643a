"""Fails a request that changes a campaign and leaves its kept pages standing."""
import re
from contextlib import contextmanager

from django.core.signals import request_finished, request_started
from django.db import connection

_WRITE = re.compile(
    r'(?:INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "(?:games|characters)_(\w+)"'
)
_LOCK = re.compile(
    r'UPDATE "games_campaign" SET "revision"|(INSERT INTO|DELETE FROM) "games_campaign"'
)
_QUOTA = re.compile(r'UPDATE "games_membership" SET "stored_bytes"')
# No kept page shows these, or else its key holds them.
_FREE = {
    "bookmark",
    "draft",
    "formdraft",
    "job",
    "notice",
    "picture",
    "report",
    "report_pictures",
}


@contextmanager
def require_lock_for_writes():
    statements, faults = [], []

    def record(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    def start(environ, **_):
        statements[:] = [environ["PATH_INFO"]]

    def finish(**_):
        written = {
            match[1]
            for sql in statements
            if (match := _WRITE.match(sql)) and not _QUOTA.match(sql)
        }
        if written - _FREE and not any(map(_LOCK.match, statements)):
            faults.append((statements[0], written))
        statements.clear()

    request_started.connect(start)
    request_finished.connect(finish)
    with connection.execute_wrapper(record):
        yield
    request_started.disconnect(start)
    request_finished.disconnect(finish)
    assert not faults, faults
