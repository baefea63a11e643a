from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.access.lookups import access_item, access_scene
from games.actions.reading import mark_read_through, mark_unread_from, record_seen_items
from games.core.cursors import parse_cursor
from games.selectors.reading import get_bookmark, get_first_unread
from games.selectors.timeline.pages import MAX_LIVE_SIZE
from games.web.common.helpers import handle_button_post
from games.web.timeline.views import place_of


def open_first_unread(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_scene(request.user, scene_id)
    item = get_first_unread(viewer, scene, get_bookmark(viewer, scene).position)
    if item is None:
        return redirect(f"{reverse('scene', args=[scene_id])}#end")
    return redirect(place_of(viewer, item))


@never_cache
def record_seen(request: HttpRequest, scene_id: str) -> HttpResponse:
    """A script posts the positions that were on screen.

    Without JavaScript, an image in `<noscript>` gets this URL with those of its page.
    So the page itself writes nothing, and never waits for the database's write lock.
    """
    viewer, scene = access_scene(request.user, scene_id)
    texts = (
        (request.POST or request.GET)
        .get("positions", "")
        .split(",")[: 2 * MAX_LIVE_SIZE]
    )
    record_seen_items(viewer, scene, set(filter(None, map(parse_cursor, texts))))
    if request.method != "POST":
        return HttpResponse(status=204)
    user: Any = request.user
    user.refresh_from_db(fields=["has_unread_notifications"])
    position = get_bookmark(viewer, scene).position
    has_unread = get_first_unread(viewer, scene, position) is not None
    return JsonResponse(
        {
            "bookmark": position,
            "hasUnread": has_unread,
            "news": user.has_unread_notifications,
        }
    )


@handle_button_post
def mark_read(request: HttpRequest, item_id: str) -> str:
    viewer, item = access_item(request.user, item_id)
    mark_read_through(viewer, item)
    return f"{reverse('scene', args=[item.scene_id])}#end"


@handle_button_post
def mark_unread(request: HttpRequest, item_id: str) -> str:
    """It leaves the scene, where the post would be seen again at once."""
    mark_unread_from(*access_item(request.user, item_id))
    return reverse("home")
