"""A cookie that shows that a browser has logged in to an account before.

Such browsers have a login limit of their own, so strangers' failed logins cannot lock
the owner out, even from the same address.
"""
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from rules.text import normalize_name

COOKIE_NAME = "known_browser"
COOKIE_AGE_SECONDS = 365 * 24 * 3600


def _sign_username(username: str) -> str:
    return salted_hmac(
        COOKIE_NAME, normalize_name(username), algorithm="sha256"
    ).hexdigest()


def mark_known_browser(response: HttpResponse, username: str) -> HttpResponse:
    response.set_cookie(
        COOKIE_NAME,
        _sign_username(username),
        max_age=COOKIE_AGE_SECONDS,
        path=reverse("login"),
        secure=settings.IS_HTTPS,
        httponly=True,
        samesite="Lax",
    )
    return response


def is_known_browser(request: HttpRequest, username: str) -> bool:
    cookie = request.COOKIES.get(COOKIE_NAME, "")
    return constant_time_compare(cookie, _sign_username(username))
