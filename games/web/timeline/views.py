from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import conditional_page

from games.access.lookups import access_item, access_scene
from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.actions.drafts.post_drafts import list_drafts
from games.models.scenes import Scene
from games.models.timeline import Item
from games.selectors.reading import get_bookmark, get_first_unread, get_last_unread
from games.selectors.timeline import pages
from games.web.common.helpers import get_query_number
from games.web.common.page_cache import get_or_render_page
from games.web.timeline.composer_state import build_composer_state


def show_scene(request: HttpRequest, scene_id: str) -> HttpResponse:
    """A POST changes nothing: it draws the page afresh around the composer's draft."""
    return render_scene_page(
        request, SceneContext(*access_scene(request.user, scene_id))
    )


def load_requested_page(
    request: HttpRequest, viewer: Viewer, scene: Scene
) -> pages.TimelinePage:
    start = get_query_number(request, "from")
    if start is None:
        return pages.load_page_before(
            viewer, scene, get_query_number(request, "before")
        )
    return pages.load_page_from(viewer, scene, start)


def render_scene_page(
    request: HttpRequest,
    scene_context: SceneContext,
    *,
    status: int = 200,
    **composer: Any,
) -> HttpResponse:
    viewer, scene = scene_context.viewer, scene_context.scene
    bookmark, drafts = get_bookmark(viewer, scene), list_drafts(viewer, scene)

    def draw() -> HttpResponse:
        page = load_requested_page(request, viewer, scene)
        last = page.rows[-1].position if page.rows else 0
        first_unread = viewer.member_id and get_first_unread(
            viewer, scene, bookmark.position
        )
        context = {
            "viewer": viewer,
            "scene": scene,
            "scene_context": scene_context,
            "page": page,
            "bookmark": bookmark.position,
            "read_to": max(last, bookmark.position),
            "first_unread": first_unread,
            "last_unread": first_unread
            and get_last_unread(viewer, scene, bookmark.position),
            "writing": build_composer_state(
                request, scene_context, drafts, bookmark.voice
            ),
        }
        return render(request, "timeline/scene.html", context | composer, status=status)

    saved = [(draft.pk, draft.saved_at) for draft in drafts]
    return get_or_render_page(
        request, viewer, draw, bookmark.position, bookmark.voice, saved
    )


@conditional_page
def get_updates(request: HttpRequest, scene_id: str) -> HttpResponse:
    """An open page's stretch of the scene as it is now, for a tab that catches up."""
    viewer, scene = access_scene(request.user, scene_id)
    start = get_query_number(request, "from") or 0
    end = get_query_number(request, "before")
    page = pages.load_page_from(viewer, scene, start, end, size=pages.MAX_LIVE_SIZE)
    scene_context = SceneContext(viewer, scene)
    context = {
        "viewer": viewer,
        "scene": scene,
        "scene_context": scene_context,
        "page": page,
    }
    return render(request, "timeline/timeline.html", context)


def open_permalink(request: HttpRequest, item_id: str) -> HttpResponse:
    return redirect(place_of(*access_item(request.user, item_id)))


def place_of(viewer: Viewer, item: Item) -> str:
    """Where an item is today. Its permalink leads here."""
    query = "" if pages.is_on_latest_page(viewer, item) else f"?from={item.position}"
    return f"{reverse('scene', args=[item.scene_id])}{query}#i-{item.pk}"
