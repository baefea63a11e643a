from typing import Any, Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation
from django.utils.translation.trans_real import parse_accept_lang_header

from games.web.common.helpers import get_cookie_time_zone

Handler = Callable[[HttpRequest], HttpResponse]

MAX_ACCEPT_LANGUAGE_LENGTH = 100

# Safari before 15.4 does not count a site's own sockets as 'self'.
_POLICY = (
    "default-src 'self'; connect-src 'self' {sockets}; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
).format(sockets=settings.SITE_URL.replace("http", "ws", 1))


def policy_headers(get_response: Handler) -> Handler:
    def handle_request(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        response.headers["Vary"] = "Accept-Language, Cookie, HX-Request"
        return response

    return handle_request


def _get_browser_language(request: HttpRequest) -> str:
    """Django's own function caches the cookie and the header, at any length."""
    header = request.META.get("HTTP_ACCEPT_LANGUAGE", "")
    if len(header) > MAX_ACCEPT_LANGUAGE_LENGTH:
        header = header[:MAX_ACCEPT_LANGUAGE_LENGTH].rpartition(",")[0]
    codes = [
        request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""),
        *(code.partition("-")[0] for code, _q in parse_accept_lang_header(header)),
    ]
    languages = dict(settings.LANGUAGES)
    return next((code for code in codes if code in languages), settings.LANGUAGE_CODE)


def reader_locale(get_response: Handler) -> Handler:
    """An account's language and time zone; for others, the browser's."""

    def handle_request(request: HttpRequest) -> HttpResponse:
        user: Any = request.user
        if user.is_authenticated:
            language, zone = user.language, user.time_zone
        else:
            language = _get_browser_language(request)
            zone = get_cookie_time_zone(request.COOKIES)
        with translation.override(language), timezone.override(zone):
            return get_response(request)

    return handle_request
