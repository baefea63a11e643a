"""Rejects the requests that our versions of Django and Daphne parse unsafely.

No browser sends one. docs/security.md lists the advisories.
"""
import cgi
import re
from typing import IO, Any

from django.conf import settings
from django.http import multipartparser as multipart
from twisted.web.http_headers import Headers

from hipernova_site.uploads import MAX_FILES

# Parsing a header's parameters takes quadratic time.
MAX_CONTENT_TYPE_BYTES = 256
MAX_PART_HEADER_SEPARATORS = 32
# Django reads this much of a part in search of its headers.
_PART_HEADER_BYTES = 1024
# Django upper-cases the method and Twisted does not, so they would disagree on `head`.
_METHOD = re.compile(rb"[A-Z]+")
_HEADER_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
# Autobahn parses a handshake again, and splits its lines at each of these.
_LINE_BREAK = re.compile(rb"[\n-\r\x1c-\x1e\x85]")
# Base64 content, and `filename*=`, which names a codec. RFC 7578 rules out both.
_ENCODED_PART = re.compile(
    rb'content-transfer-encoding:\W*base64|;[^;="]*\*\s*=', re.IGNORECASE
)


class InvalidRequest(Exception):
    pass


def validate_head(method: bytes, target: bytes, headers: Headers) -> None:
    if not _METHOD.fullmatch(method):
        raise InvalidRequest("The method must be in upper case.")
    if not target.isascii():
        raise InvalidRequest("The request target must be ASCII.")
    is_upgrade = headers.hasHeader(b"upgrade")
    for name, values in headers.getAllRawHeaders():
        if not _HEADER_NAME.fullmatch(name):
            raise InvalidRequest("A header name must be a token.")
        if is_upgrade and any(map(_LINE_BREAK.search, values)):
            raise InvalidRequest("A handshake header must not contain a line break.")
    content_type = b",".join(headers.getRawHeaders(b"content-type", []))
    if len(content_type) > MAX_CONTENT_TYPE_BYTES:
        raise InvalidRequest(f"Content-Type exceeds {MAX_CONTENT_TYPE_BYTES} bytes.")
    _media_type, parameters = cgi.parse_header(content_type.decode("latin-1"))
    # Django would decode the form with any codec, and punycode takes quadratic time.
    if parameters.get("charset", "utf-8").lower() != "utf-8":
        raise InvalidRequest("The charset must be UTF-8.")


def validate_multipart(content_type: str, body: IO[bytes]) -> None:
    """Count every part of `body`: Django counts only the named ones. Then rewind it."""
    if not content_type.startswith("multipart/"):
        return
    if not content_type.isascii() or _ENCODED_PART.search(content_type.encode()):
        raise InvalidRequest("Content-Type must have plain ASCII parameters.")
    parameters: Any = multipart.parse_header(content_type.encode())[1]
    stream = multipart.LazyStream(multipart.ChunkIter(body))
    parts = multipart.InterBoundaryIter(stream, b"--" + parameters.get("boundary", b""))
    # The preamble and the epilogue count as parts.
    max_part_count = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS + MAX_FILES + 2
    for part_count, part in enumerate(parts, start=1):
        if part_count > max_part_count:
            raise InvalidRequest(f"The body has more than {max_part_count} parts.")
        headers = part.read(_PART_HEADER_BYTES).partition(b"\r\n\r\n")[0]
        if headers.count(b";") + headers.count(b"\n") > MAX_PART_HEADER_SEPARATORS:
            raise InvalidRequest("A part has too many headers or parameters.")
        if _ENCODED_PART.search(headers):
            raise InvalidRequest("A part must not use base64 or extended parameters.")
        multipart.exhaust(part)  # type: ignore[attr-defined]
    body.seek(0)
