"""Zips of JSON, for exports and backups. Nothing read from one is trusted."""
import hashlib
import json
import zlib
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import IO, Any, Iterable, Iterator, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MANIFEST = "manifest.json"


class Limits(NamedTuple):
    """Bounds on what a `Reader` unpacks.

    None is a compression ratio: genuine posts can compress as well as a zip bomb.
    """

    # Of one JSON file or line, which is parsed in memory.
    json_bytes: int
    # Of each list in campaign.json.
    list_length: int
    item_count: int


UPLOAD_LIMITS = Limits(json_bytes=20 * 2**20, list_length=10_000, item_count=10**6)
# For the commands, which must read whatever the site has stored. Neither database
# holds a value of more than 1 GiB.
OPERATOR_LIMITS = Limits(json_bytes=2**30, list_length=2**31, item_count=2**31)


def _encode_value(value: Any) -> Any:
    if isinstance(value, (datetime, date)):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    raise TypeError(type(value))


encode = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, default=_encode_value
).encode


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # The SHA-256 of each member so far.
        self.digests: dict[str, str] = {}

    def json(self, name: str, value: Any) -> None:
        self.text(
            name,
            [json.dumps(value, ensure_ascii=False, default=_encode_value, indent=1)],
        )

    def text(self, name: str, chunks: Iterable[str]) -> None:
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as file:
            for chunk in map(str.encode, chunks):
                file.write(chunk)
                digest.update(chunk)
        self.digests[name] = digest.hexdigest()

    def lines(self, name: str, values: Iterable[Any]) -> None:
        self.text(name, (f"{encode(value)}\n" for value in values))

    def file(self, name: str, content: bytes) -> None:
        self._archive.writestr(name, content, ZIP_STORED)
        self.digests[name] = hashlib.sha256(content).hexdigest()


@contextmanager
def open_writer(path: Path) -> Iterator[Writer]:
    """The file is its owner's alone, and is there only once it is whole."""
    draft = path.with_name(f".{path.name}.partial")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            yield Writer(archive)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def build_malformed_error(place: str) -> ValidationError:
    return ValidationError(
        _("The archive is malformed, at %(place)s."), params={"place": place}
    )


def build_size_error() -> ValidationError:
    return ValidationError(
        _(
            "The archive holds more than this site takes in an upload. The "
            "administrator can import it with “hipernova import”."
        )
    )


@contextmanager
def _reject_damaged_zip() -> Iterator[None]:
    try:
        yield
    # Every one of these is how `zipfile` meets some wrong byte.
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        message = _("This is not a whole zip file: it is cut short, or damaged.")
        raise ValidationError(message) from None


class Reader:
    """Reads members by the names that it is asked for. It never extracts a path."""

    def __init__(self, archive: ZipFile, limits: Limits) -> None:
        self._archive, self.limits = archive, limits
        files = {each.filename.replace("\\", "/"): each for each in archive.infolist()}
        # Unzipped and zipped again, it is all inside one directory.
        manifests = [name for name in files if name.rpartition("/")[2] == MANIFEST]
        root = min(manifests, key=len, default="").removesuffix(MANIFEST)
        self._members = {
            name.removeprefix(root): each
            for name, each in files.items()
            if name.startswith(root) and not name.endswith("/")
        }
        self.sizes = {name: each.file_size for name, each in self._members.items()}

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self._members:
            message = _("The archive has no %(name)s.")
            raise ValidationError(message, params={"name": name[:100]})
        member = self._members[name]
        if member.flag_bits & 1:
            raise ValidationError(_("The archive has a password."))
        # Python unpacks the other methods with no bound on their output.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ValidationError(_("The zip must be compressed with Deflate."))
        with _reject_damaged_zip(), self._archive.open(member) as file:
            yield file

    def digest(self, name: str) -> str:
        digest = hashlib.sha256()
        with self._open(name) as file:
            while chunk := file.read(2**20):
                digest.update(chunk)
        return digest.hexdigest()

    def file(self, name: str, limit: int) -> bytes:
        with self._open(name) as file:
            if self.sizes[name] > limit:
                raise build_size_error()
            return file.read(limit)

    def json(self, name: str) -> Any:
        return _decode_json(self.file(name, self.limits.json_bytes), name)

    def iter_raw_lines(self, name: str) -> Iterator[bytes]:
        with self._open(name) as file:
            while line := file.readline(self.limits.json_bytes):
                if len(line) == self.limits.json_bytes:
                    raise build_size_error()
                yield line

    def lines(self, name: str) -> Iterator[tuple[str, Any, int]]:
        """Each value, after its place and before its size."""
        for number, line in enumerate(self.iter_raw_lines(name), start=1):
            if line.strip():
                yield f"{name}:{number}", _decode_json(line, f"{name}:{number}"), len(
                    line
                )


def _decode_json(content: bytes, place: str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise build_malformed_error(place) from None


@contextmanager
def open_reader(
    path: Path, kind: str, version: int, limits: Limits
) -> Iterator[tuple[Reader, dict]]:
    """With its manifest. Raises ValidationError, which names the cause."""
    with path.open("rb") as file:
        with _reject_damaged_zip():
            reader = Reader(ZipFile(file), limits)
        yield reader, _read_manifest(reader, kind, version)


def _read_manifest(reader: Reader, kind: str, version: int) -> dict:
    manifest = reader.json(MANIFEST)
    if not isinstance(manifest, dict) or manifest.get("format") != kind:
        message = _("This zip is not of the format “%(format)s”.")
        raise ValidationError(message, params={"format": kind})
    if type(manifest.get("version")) is not int or manifest["version"] < 1:
        raise build_malformed_error(f"{MANIFEST}: version")
    if manifest["version"] > version:
        raise ValidationError(_("The file is from a newer Hipernova than this site's."))
    return manifest
