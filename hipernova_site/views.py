from functools import partial

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from games.web.common.helpers import get_next_url
from hipernova_site.demo import add_demo

THEMES = ("auto", "light", "dark")
COOKIE_AGE = 365 * 24 * 3600


def check_health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


# A token in each footer would make every page differ from its cached copy. Another
# site's form cannot reach an account here: the session cookie is SameSite.
@csrf_exempt
@require_POST
def set_appearance(request: HttpRequest) -> HttpResponse:
    """The footer's switches, which work without an account."""
    response = redirect(get_next_url(request))
    remember = partial(response.set_cookie, max_age=COOKIE_AGE, samesite="Lax")
    theme, language = request.POST.get("theme"), request.POST.get("language")
    if theme in THEMES:
        remember("theme", theme)
    if language in dict(settings.LANGUAGES):
        remember(settings.LANGUAGE_COOKIE_NAME, language)
        if request.user.is_authenticated:
            request.user.language = language
            request.user.save(update_fields=["language"])
    return response


@require_POST
def create_demo(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied(_("Only the administrator can do this."))
    response = render(request, "demo.html", {"demo": add_demo()})
    response["Cache-Control"] = "no-store"
    return response
