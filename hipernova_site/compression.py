"""Gzip, where a response's size can give no secret away.

BREACH guesses a page's secrets from its compressed size, over thousands of requests
that the attacker causes. So a page for a reader with a session is compressed only when
the browser attests that no other site asked for it, and its size is blurred even then.
"""
import re
import secrets
from gzip import GzipFile
from io import BytesIO
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

from hipernova_site.middleware import Handler

MAX_PADDING = 100
_TEXT = re.compile(r"text/|image/svg|application/(\w+\+)?(xml|json|javascript)")


def _is_static(request: HttpRequest) -> bool:
    return request.path.startswith(settings.STATIC_URL)


def _is_safe(request: HttpRequest) -> bool:
    is_ours = request.META.get("HTTP_SEC_FETCH_SITE") in ("same-origin", "none")
    return is_ours or settings.SESSION_COOKIE_NAME not in request.COOKIES


def _compress_with_padding(content: bytes) -> bytes:
    padding, packed = "x" * secrets.randbelow(MAX_PADDING), BytesIO()
    with GzipFile(padding, "wb", compresslevel=4, fileobj=packed, mtime=0) as file:
        file.write(content)
    return packed.getvalue()


def compression(get_response: Handler) -> Handler:
    def handle_request(request: HttpRequest) -> HttpResponse:
        response: Any = get_response(request)
        if "Content-Encoding" in response or not _TEXT.match(
            response.get("Content-Type", "")
        ):
            return response
        if not (_is_static(request) or _is_safe(request)):
            # A proxy does not compress a response that names its encoding.
            response["Content-Encoding"] = "identity"
            return response
        if not (
            "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", "")
            and (request.method, response.status_code) == ("GET", 200)
            and (_is_static(request) or not response.streaming)
        ):
            return response
        packed = _compress_with_padding(response.getvalue())
        if response.streaming:
            response.streaming_content = [packed]
        else:
            response.content = packed
        response["Content-Encoding"], response["Content-Length"] = "gzip", len(packed)
        if response.get("ETag", "").startswith('"'):
            response["ETag"] = f"W/{response['ETag']}"
        patch_vary_headers(response, ("Accept-Encoding",))
        return response

    return handle_request
