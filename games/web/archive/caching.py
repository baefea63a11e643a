from functools import wraps
from typing import Any, Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import set_response_etag
from django.views.decorators.http import conditional_page

from games.access.lookups import access_archive, access_campaign
from games.selectors.archive.urls import parse_slug_id
from games.web.archive.preview import serve_preview
from games.web.common.page_cache import get_or_render_page


def cache_public_page(view: Callable[..., HttpResponse]) -> Callable:
    """Kept for readers with no account, who all share one copy.

    The GM of a private campaign gets the page as a preview.
    """

    @conditional_page
    @wraps(view)
    def serve_cached(request: HttpRequest, slug: str, **more: Any) -> HttpResponse:
        def draw() -> Any:
            return set_response_etag(view(request, slug, **more))

        if request.user.is_anonymous:
            return get_or_render_page(
                request, access_archive(request.user, parse_slug_id(slug)), draw
            )
        try:
            return draw()
        except Http404:
            viewer = access_campaign(request.user, parse_slug_id(slug))
            if viewer.campaign.is_public or not viewer.is_gm:
                raise
            return serve_preview(request, viewer.campaign.pk, request.path)

    return serve_cached
