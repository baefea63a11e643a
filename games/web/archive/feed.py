from datetime import datetime

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import gettext as _
from django.views.decorators.http import conditional_page

from games.access.lookups import access_archive
from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.markup.portable import make_links_absolute, strip_invalid_xml
from games.models.posts import Post
from games.selectors.archive.contents import select_chapters
from games.selectors.archive.urls import get_chapter_url, get_story_url, parse_slug_id
from games.selectors.posts.versions import get_history
from games.selectors.timeline.rows import TimelineRow, load_rows

LENGTH = 30


class _Feed(Atom1Feed):
    def latest_post_date(self) -> datetime:
        """Django would give an empty feed the time of day."""
        return max(
            (item["updateddate"] for item in self.items), default=self.feed["since"]
        )


def _get_update_time(public: Viewer, row: TimelineRow) -> datetime:
    """Not `Post.written_at`, which an edit to a secret passage changes too."""
    if not row.is_edited:
        return row.created_at
    return get_history(public, Post.objects.get(pk=row.id))[0].written_at


def _build_feed(public: Viewer) -> Atom1Feed:
    campaign, site = public.campaign, settings.SITE_URL
    feed = _Feed(
        strip_invalid_xml(campaign.title),
        site + get_story_url(campaign),
        "",
        language=campaign.language,
        author_name=strip_invalid_xml(campaign.title),
        feed_url=site + get_story_url(campaign, "feed"),
        feed_guid=site + reverse("campaign", args=[campaign.pk]),
        since=campaign.created_at,
    )
    scenes = select_chapters(public).in_bulk()
    posts = select_visible_items(public).filter(scene__in=scenes, post__isnull=False)
    latest = list(posts.order_by("-created_at").values_list("pk", flat=True)[:LENGTH])
    for row in load_rows(public, posts.filter(pk__in=latest).order_by("-created_at")):
        scene = scenes[row.scene_id]
        speaker = strip_invalid_xml(row.speaker or _("Narrator"))
        feed.add_item(
            f"{strip_invalid_xml(scene.title)}: {speaker}",
            f"{site}{get_chapter_url(campaign, scene)}?from={row.position}",
            strip_invalid_xml(make_links_absolute(row.html or row.notes_html or "")),
            author_name=speaker,
            pubdate=row.created_at,
            updateddate=_get_update_time(public, row),
            unique_id=site + reverse("item", args=[row.id]),
        )
    return feed


@conditional_page
def serve_feed(request: HttpRequest, slug: str) -> HttpResponse:
    public = access_archive(request.user, parse_slug_id(slug))
    with translation.override(public.campaign.language):
        text = _build_feed(public).writeString("utf-8")
    return HttpResponse(text, content_type=Atom1Feed.content_type)
