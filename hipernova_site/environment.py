"""What the operator sets. A bad value stops the start, with the variable's name."""
import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Callable, TypeVar
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import ZoneInfo

import environ
import idna
from django.core.exceptions import ImproperlyConfigured

Value = TypeVar("Value")

_SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}
_HTTP_PORTS = {"http": 80, "https": 443}
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def read(name: str, parse: Callable[[str], Value], default: str = "") -> Value:
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except (ValueError, LookupError, ImproperlyConfigured) as error:
        raise ImproperlyConfigured(f"{name} is not valid: {error}") from None


def parse_port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise ValueError("it must be a number from 1 to 65535")
    return int(text)


def _split(text: str) -> SplitResult:
    try:
        url = urlsplit(text)
        url.port
    except ValueError:
        # Python's own message would quote a password that has a stray "/" or "#".
        raise ValueError("check its port, and percent-encode its password") from None
    return url


def _require(module: str, extra: str) -> None:
    if not find_spec(module):
        raise ValueError(f"it needs Hipernova installed with its '{extra}' extra")


def parse_origin(text: str) -> str:
    """Return the URL as a browser writes it in its Origin header."""
    url = _split(text.lower())
    has_extras = url.path.strip("/") or url.query or url.fragment or "@" in url.netloc
    if url.scheme not in _HTTP_PORTS or not url.hostname or has_extras:
        raise ValueError("it must look like https://example.org, with no path")
    # The Caddyfile reads the variable too, and would serve only the front page.
    if url.scheme == "https" and url.path:
        raise ValueError("remove its trailing slash")
    host = url.hostname
    if not host.isascii():
        host = idna.encode(host, uts46=True).decode()
    port_suffix = "" if url.port in (None, _HTTP_PORTS[url.scheme]) else f":{url.port}"
    return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{port_suffix}"


def parse_megabytes(text: str) -> int:
    """Return the size in bytes."""
    if not text.isdecimal():
        raise ValueError("it must be a whole number of megabytes")
    return int(text) * 2**20


def is_open(text: str) -> bool:
    if text.lower() not in ("open", "invitation"):
        raise ValueError("it must be 'open' or 'invitation'")
    return text.lower() == "open"


def time_zone(text: str) -> str:
    return ZoneInfo(text).key


def parse_email_url(text: str) -> dict[str, Any]:
    if not text:
        return {}
    url, config = _split(text), environ.Env.email_url_config(text)
    if url.scheme not in _SMTP_PORTS:
        return config
    if url.scheme == "smtp" and url.password and url.hostname not in _LOOPBACK_HOSTS:
        raise ValueError("smtp:// would send its password unencrypted: use smtp+tls://")
    return config | {
        "EMAIL_BACKEND": "hipernova_site.smtp.EmailBackend",
        "EMAIL_PORT": url.port or _SMTP_PORTS[url.scheme],
        "EMAIL_USE_TLS": url.scheme == "smtp+tls",
        "EMAIL_USE_SSL": url.scheme in ("smtps", "smtp+ssl"),
    }


def parse_database_url(text: str) -> dict[str, Any]:
    if not text:
        return {}
    if _split(text).scheme not in ("postgres", "postgresql"):
        raise ValueError("it must start with postgres://, or be unset for SQLite")
    _require("psycopg2", "postgres")
    config = environ.Env.db_url_config(text, engine="hipernova_site.postgres")
    if not config["NAME"]:
        raise ValueError("it must end with the database's name")
    return config | {"OPTIONS": {"connect_timeout": 5} | config.get("OPTIONS", {})}


def parse_redis_url(text: str) -> str:
    if not text:
        return ""
    url = _split(text)
    if url.scheme not in ("redis", "rediss") or not url.hostname:
        raise ValueError("it must look like redis://:password@host:6379/0")
    if url.path.strip("/0123456789"):
        raise ValueError("its path must be a database's number")
    if url.username not in (None, "", "default"):
        raise ValueError("it can have a password, but no user name")
    _require("channels_redis", "redis")
    return text


def get_aioredis_options(redis_url: str) -> dict[str, Any]:
    """aioredis does not percent-decode a URL's password, so it is passed apart."""
    url = urlsplit(redis_url)
    address = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
    return {"address": address, "password": unquote(url.password or "") or None}


def make_private(directory: Path) -> None:
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)


@cache
def load_secret_key(data_directory: Path) -> str:
    path = data_directory / "secret-key"
    if not path.exists():
        make_private(data_directory)
        # Linked into place once whole, so that two first starts agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=data_directory) as draft:
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
