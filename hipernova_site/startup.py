"""What a server or a worker makes sure of before it takes any work."""
import fcntl
import os
from tempfile import TemporaryFile

from django.conf import settings
from django.core.management import CommandError, call_command

from games.actions.dice.rotation import rotate_secrets
from hipernova_site.environment import make_private


def _check_data_directory() -> None:
    try:
        make_private(settings.DATA_DIR)
        TemporaryFile(dir=settings.DATA_DIR).close()
    except OSError as error:
        raise CommandError(f"{error}\nCheck HIPERNOVA_DATA.") from None


def _lock_data_directory() -> None:
    """Hold a lock until the process ends. Only processes with Redis can share it."""
    descriptor = os.open(
        settings.DATA_DIR / "server.lock", os.O_CREAT | os.O_RDWR, 0o600
    )
    mode = fcntl.LOCK_SH if settings.REDIS_URL else fcntl.LOCK_EX
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        raise CommandError(
            f"Another server is using {settings.DATA_DIR}. Stop it, or give both the "
            "same REDIS_URL so that they share live updates."
        ) from None


def _check_redis() -> None:
    from redis import Redis, RedisError

    try:
        Redis.from_url(settings.REDIS_URL, socket_timeout=5).ping()
    except RedisError as error:
        raise CommandError(f"{error}\nCheck REDIS_URL.") from None


def prepare() -> None:
    _check_data_directory()
    _lock_data_directory()
    if settings.REDIS_URL:
        _check_redis()
    call_command("migrate", verbosity=0)
    rotate_secrets()
