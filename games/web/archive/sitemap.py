"""The public stories and their chapters, in as many sitemaps as they need."""
from math import ceil

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import conditional_page

from games.access.visibility import select_public_campaigns, select_public_scenes
from games.selectors.archive.urls import get_chapter_url, get_story_url
from games.web.common.helpers import get_query_number

# What the sitemap protocol allows in one file.
MAX_URLS = 50_000


def _list_paths(start: int, story_count: int) -> list[str]:
    """Return up to MAX_URLS paths from index `start`. The stories' come first."""
    end = start + MAX_URLS
    campaigns = select_public_campaigns().only("title").order_by("created_at", "pk")
    scenes = (
        select_public_scenes()
        .select_related("campaign")
        .only("title", "campaign__title")
    )
    scenes = scenes.order_by("campaign", "position")
    chapters = scenes[max(0, start - story_count) : max(0, end - story_count)]
    return [
        *map(get_story_url, campaigns[start:end]),
        *(get_chapter_url(scene.campaign, scene) for scene in chapters.iterator()),
    ]


@conditional_page
def serve_sitemap(request: HttpRequest) -> HttpResponse:
    """With more URLs than fit in one, this is the index of `?page=1` and so on."""
    story_count = select_public_campaigns().count()
    page_count = max(1, ceil((story_count + select_public_scenes().count()) / MAX_URLS))
    number = get_query_number(request, "page")
    context: dict = {"site": settings.SITE_URL}
    if number is None and page_count > 1:
        context |= {"page_count": page_count}
        return render(request, "archive/sitemap_index.xml", context, "application/xml")
    if number is not None and not 1 <= number <= page_count:
        raise Http404
    context |= {"paths": _list_paths(((number or 1) - 1) * MAX_URLS, story_count)}
    return render(request, "archive/sitemap.xml", context, "application/xml")
