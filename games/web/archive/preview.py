"""Shows a GM the campaign's real public pages, before or after it is published.

`/preview/<campaign>/<path>` runs the view of `/<path>` for a visitor with no account,
so no page has a preview version that could differ from the public one.
"""
import re

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.urls import resolve, reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from games.access.lookups import access_as_participant
from games.access.permissions import require_gm
from games.access.viewer import PreviewVisitor

# Users' text cannot match these: its angle brackets are escaped.
_LOCAL_URL = re.compile(r'(<(?:a|img|form)\b[^>]*? (?:href|src|action)=")(/(?!/)[^"]*)')
_SCRIPT = re.compile(r"<script\b.*?</script>", re.DOTALL)
_MAIN = '<main id="main">'


def get_preview_url(campaign_id: str, url: str) -> str:
    if url.startswith(str(settings.STATIC_URL)):
        return url
    return reverse("preview", args=[campaign_id]) + url.removeprefix("/")


def _rewrite_page(html: str, campaign_id: str) -> str:
    """Keep links inside the preview. Drop scripts, which would connect as the GM."""
    html = _LOCAL_URL.sub(
        lambda match: match[1] + get_preview_url(campaign_id, match[2]),
        _SCRIPT.sub("", html),
    )
    banner = render_to_string("archive/preview.html", {"campaign_id": campaign_id})
    return html.replace(_MAIN, _MAIN + banner, 1)


def serve_preview(request: HttpRequest, campaign_id: str, path: str) -> HttpResponse:
    """Answer as `path` would answer the public. The caller has authorised the GM."""
    match = resolve(path)
    request.path = request.path_info = path
    request.user = PreviewVisitor(campaign_id)
    response = match.func(request, *match.args, **match.kwargs)
    if response.get("Location", "").startswith("/"):
        response["Location"] = get_preview_url(campaign_id, response["Location"])
    elif response.get("Content-Type", "").startswith("text/html"):
        response.content = _rewrite_page(response.content.decode(), campaign_id)
    return response


# It accepts no write, and the forms of the site's footer carry no token.
@csrf_exempt
def preview(request: HttpRequest, campaign_id: str, path: str = "") -> HttpResponse:
    require_gm(access_as_participant(request.user, campaign_id))
    request.path = f"/{path}"
    if not resolve(request.path).kwargs:
        # The page is about the site and not a campaign, so the preview ends.
        return HttpResponseRedirect(request.get_full_path(), status=307)
    if request.method not in ("GET", "HEAD"):
        raise PermissionDenied(_("This is a preview: its forms do nothing."))
    return serve_preview(request, campaign_id, request.path)
