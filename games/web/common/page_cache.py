"""Whole pages, each kept for its reader until anything in their campaign changes."""
import re
from hashlib import sha256
from typing import Any, Callable

from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils import timezone, translation

from games.access.viewer import Viewer

MAX_CACHED_BYTES = 150_000
# In each process: a key holds the campaign's revision, so none needs to tell another.
_pages = LocMemCache("pages", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 300}})
# Users' own quotation marks are escaped, so no text of theirs can match.
_TOKEN = re.compile(rb'name="csrfmiddlewaretoken" value="\w+"')


def _build_key(request: HttpRequest, viewer: Viewer, own: tuple) -> str:
    user: Any = request.user
    parts = (
        viewer.campaign.pk,
        viewer.campaign.revision,
        viewer.role,
        sorted(viewer.keys),
        user.is_authenticated
        and (user.pk, user.username, user.has_unread_notifications),
        request.get_full_path(),
        request.COOKIES.get("theme"),
        translation.get_language(),
        timezone.get_current_timezone_name(),
        own,
    )
    return sha256(repr(parts).encode()).hexdigest()


def _insert_csrf_token(request: HttpRequest, pieces: list[bytes]) -> bytes:
    if len(pieces) == 1:
        return pieces[0]
    token = f'name="csrfmiddlewaretoken" value="{get_token(request)}"'
    return token.encode().join(pieces)


def get_or_render_page(
    request: HttpRequest, viewer: Viewer, draw: Callable[[], HttpResponse], *own: Any
) -> HttpResponse:
    """`own` is what else the page shows that changes without the campaign's lock."""
    if request.method != "GET" or "messages" in request.COOKIES:
        return draw()
    key = _build_key(request, viewer, own)
    if cached := _pages.get(key):
        pieces, headers = cached
        return HttpResponse(_insert_csrf_token(request, pieces), headers=headers)
    response = draw()
    if response.status_code == 200 and len(response.content) < MAX_CACHED_BYTES:
        _pages.set(key, (_TOKEN.split(response.content), dict(response.headers)))
    return response
