"""The archive shows what the public sees, to everyone alike."""
from django.conf import settings
from django.db.models import Count, Min
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import conditional_page

from games.access.lookups import access_archive, access_story
from games.access.visibility import select_public_campaigns
from games.models.campaigns import Campaign, Tag
from games.selectors.archive.contents import (
    list_contents,
    select_archive_characters,
    select_chapters,
)
from games.selectors.archive.urls import get_chapter_url, get_story_url, parse_slug_id
from games.selectors.campaigns import annotate_members
from games.selectors.timeline.pages import load_page_before, load_page_from
from games.web.archive.forms import BrowseForm
from games.web.campaigns.pagination import paginate_campaigns
from games.web.common.helpers import get_query_number, serve_picture

PAGE_SIZE = 25
MAX_TAGS_SHOWN = 30


@conditional_page
def archive(request: HttpRequest) -> HttpResponse:
    form = BrowseForm(request.GET)
    tags = Tag.objects.filter(campaign__in=select_public_campaigns()).values("folded")
    common = tags.annotate(count=Count("pk"), label=Min("name")).order_by(
        "-count", "folded"
    )
    context = {
        "form": form,
        "page": paginate_campaigns(
            request, form.filter_campaigns(select_public_campaigns())
        ),
        "tags": common[:MAX_TAGS_SHOWN],
    }
    return render(request, "archive/archive.html", context)


@conditional_page
def show_story(request: HttpRequest, slug: str) -> HttpResponse:
    public = access_archive(request.user, parse_slug_id(slug))
    if request.path != get_story_url(public.campaign):
        return redirect(get_story_url(public.campaign))
    context = {
        "public": public,
        "campaign": annotate_members(Campaign.objects.all()).get(pk=public.campaign.pk),
        "contents": list_contents(public),
        "cast": select_archive_characters(public),
    }
    return render(request, "archive/story.html", context)


@conditional_page
def show_chapter(request: HttpRequest, slug: str, scene_slug: str) -> HttpResponse:
    public = access_archive(request.user, parse_slug_id(slug))
    scene = get_object_or_404(select_chapters(public), pk=parse_slug_id(scene_slug))
    address = get_chapter_url(public.campaign, scene)
    if request.path != address:
        return redirect(f"{address}?{request.GET.urlencode()}".rstrip("?"))
    if (end := get_query_number(request, "before")) is None:
        page = load_page_from(
            public, scene, get_query_number(request, "from") or 0, size=PAGE_SIZE
        )
    else:
        page = load_page_before(public, scene, end)
    context: dict = {"public": public, "scene": scene, "page": page}
    if not (page.start and page.end):
        told = list(select_chapters(public))
        index = told.index(scene)
        context |= {"earlier": told[:index][-1:], "later": told[index + 1 :][:1]}
    return render(request, "archive/chapter.html", context)


def serve_cover(request: HttpRequest, campaign_id: str) -> FileResponse:
    return serve_picture(access_story(request.user, campaign_id).campaign.cover)


def serve_robots(request: HttpRequest) -> HttpResponse:
    """A story is indexed once, in the archive, and not again in the forum."""
    lines = [
        "User-agent: *",
        *(f"Disallow: /{path}/" for path in ("scenes", "posts", "campaigns", "jobs")),
        f"Sitemap: {settings.SITE_URL}/sitemap.xml\n",
    ]
    return HttpResponse("\n".join(lines), content_type="text/plain")
