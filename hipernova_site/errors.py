"""Error pages. Each hands back the long text that a refused form was carrying."""
import errno
import re
import sys
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import Error as DatabaseFailure
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import gettext as _

_LONG_FIELD = re.compile(
    r"\b(text|notes|pitch|description|concept|comment|orders)$|^outcome_"
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SQLITE_NO_ROOM = ("database or disk is full", "disk I/O error")
_POSTGRES_NO_ROOM = "53100"


def _build_context(request: HttpRequest, title: str, detail: str) -> dict[str, Any]:
    return {
        "title": title,
        "detail": detail,
        "typed": [
            request.POST[name]
            for name in request.POST
            if _LONG_FIELD.search(name) and request.POST[name]
        ],
    }


def _get_template(request: HttpRequest) -> str:
    return "error_fragment.html" if "HX-Request" in request.headers else "error.html"


def _render_page(
    request: HttpRequest, status: int, title: str, detail: str
) -> HttpResponse:
    context = _build_context(request, title, detail)
    return render(request, _get_template(request), context, status=status)


def handle_forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _render_page(request, 403, _("Not allowed"), str(exception))


def handle_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("This does not exist, has expired, or is private.")
    return _render_page(request, 404, _("Not found"), detail)


def handle_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("The form had expired, and nothing was saved. Please send it again.")
    return _render_page(request, 403, _("Not saved"), detail)


def _is_disk_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in _NO_ROOM
        or getattr(error.__cause__, "pgcode", None) == _POSTGRES_NO_ROOM
        or str(error) in _SQLITE_NO_ROOM
    )


def handle_server_error(request: HttpRequest) -> HttpResponse:
    """It must work without the database, whose loss is the likeliest cause."""
    status = 500
    detail = _("Something failed on the server. Please try again in a moment.")
    if _is_disk_full(sys.exc_info()[1]):
        status = 507
        detail = _(
            "The server's disk is full or failing. Keep your text, and tell the "
            "site's administrator."
        )
    try:
        request.user.is_authenticated
    except (AttributeError, DatabaseFailure):
        request.user = AnonymousUser()
    # The failure may have followed the commit. With the form's own token, and not a
    # new one, sending it again is the same submission and cannot post twice.
    token = format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">',
        request.POST.get("csrfmiddlewaretoken", ""),
    )
    context = _build_context(request, _("Not saved"), detail)
    context |= {"request": request, "csrf_input": token}
    return HttpResponse(
        render_to_string(_get_template(request), context), status=status
    )
