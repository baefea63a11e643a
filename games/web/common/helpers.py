"""What the plain function views share."""
import hashlib
import json
from contextlib import contextmanager
from datetime import date
from functools import cache, wraps
from typing import Any, Callable, Iterator, Mapping, Type, TypeVar
from zoneinfo import available_timezones

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models.fields.files import FieldFile
from django.forms import BaseForm, DateField, DateInput, DateTimeField, HiddenInput
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.views.decorators.http import require_POST
from django_htmx.middleware import HtmxDetails

from characters.pictures import is_stored
from games.core.cursors import parse_cursor
from games.web.common import rate_limits as limits
from games.web.common.text_fields import reject_secret_tags
from rules.text import RuleError, format_message

# What can differ between two copies of one submission.
_INCIDENTAL = ("seen", "read_to")

AnyForm = TypeVar("AnyForm", bound=BaseForm)


class HtmxRequest(HttpRequest):
    htmx: HtmxDetails


class DayField(DateField):
    widget = DateInput({"type": "date"}, format="%Y-%m-%d")
    default_validators = [
        MinValueValidator(date(1970, 1, 1)),
        MaxValueValidator(date(2999, 12, 31)),
    ]


class VersionField(DateTimeField):
    """When the text that a form edits was written. Its draft keeps this value too."""

    def __init__(self) -> None:
        super().__init__(required=False, widget=HiddenInput({"data-version": ""}))


def build_form(request: HttpRequest, form: Type[AnyForm], **kwargs: Any) -> AnyForm:
    if request.method == "POST":
        if request.FILES:
            limits.consume_rate_limit(request, limits.UPLOADS)
        bound_form = form(request.POST, request.FILES, **kwargs)
        reject_secret_tags(bound_form)
        return bound_form
    return form(**kwargs)


@contextmanager
def report_errors_on(form: BaseForm) -> Iterator[None]:
    """Show an action's refusal on its form, which still holds what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)
    except PermissionDenied as reason:
        form.add_error(None, str(reason))
    except RuleError as refusal:
        form.add_error(None, format_message(refusal.reason, gettext))


@contextmanager
def convert_rule_errors() -> Iterator[None]:
    """Where there is no form to show them on."""
    try:
        yield
    except ValidationError as error:
        raise PermissionDenied(" ".join(error.messages)) from None
    except RuleError as refusal:
        raise PermissionDenied(format_message(refusal.reason, gettext)) from None


def render_form_page(
    request: HttpRequest, form: BaseForm, template: str = "form.html", **context: Any
) -> HttpResponse:
    status = 422 if form.errors else 200
    return render(request, template, {"form": form, **context}, status=status)


def get_next_url(request: HttpRequest, default: str = "/") -> str:
    """Where the visitor was going, if that is on this site."""
    url = request.POST.get("next", "") or request.GET.get("next") or ""
    is_safe = url.startswith("/") and url_has_allowed_host_and_scheme(url, None)
    return url if is_safe and url.isprintable() else default


def handle_button_post(view: Callable[..., str]) -> Callable[..., HttpResponse]:
    """A button with no form of its own. The view says where to go afterwards."""

    @require_POST
    @wraps(view)
    def handle_request(request: HttpRequest, **ids: Any) -> HttpResponse:
        with convert_rule_errors():
            return redirect(get_next_url(request, view(request, **ids)))

    return handle_request


def serve_picture(file: FieldFile) -> FileResponse:
    if not is_stored(file):
        raise Http404
    return FileResponse(
        file.open(),
        content_type="image/webp",
        headers={
            # Pages link to it with its file's name, so a new picture has a new address.
            "Cache-Control": "private, max-age=86400",
            # Without it, the server would count the picture among the few downloads.
            "Content-Length": file.size,
        },
    )


def _serialize_form_value(value: Any) -> Any:
    # A converted upload gets a random name each time, so only its size is repeatable.
    return value.size if isinstance(value, File) else str(value)


def get_idempotency_key(request: HttpRequest, content: dict[str, Any]) -> str:
    """The same for every copy of one submission, and for no other.

    Django masks the CSRF token anew for each form that it draws, so the token tells
    forms apart. The content counts too: after the Back button, one form can send two
    different posts.
    """
    token = request.POST.get("csrfmiddlewaretoken")
    meant = {name: value for name, value in content.items() if name not in _INCIDENTAL}
    fields = [request.user.pk, request.path, token, meant]
    text = json.dumps(fields, sort_keys=True, default=_serialize_form_value)
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def get_cookie_time_zone(cookies: Mapping[str, str]) -> str:
    """For a reader with no account: the zone that their browser has told of."""
    zone = cookies.get("zone", "")
    return zone if zone in time_zones() else settings.TIME_ZONE


def get_query_number(request: HttpRequest, name: str) -> int | None:
    return parse_cursor(request.GET.get(name, ""))
