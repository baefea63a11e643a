"""What a member has yet to read: the visible items after their bookmark."""
from typing import Any

from django.db.models import QuerySet

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.models.reading import Bookmark
from games.models.scenes import Scene
from games.models.timeline import Item


@compile_query
def _select_bookmarks(*, member_id: str, scene_id: str) -> QuerySet[Bookmark]:
    return Bookmark.objects.filter(member=member_id, scene=scene_id)


def get_bookmark(viewer: Viewer, scene: Scene) -> Bookmark:
    member_id = viewer.member_id
    found = (
        _select_bookmarks(member_id=member_id, scene_id=scene.pk) if member_id else []
    )
    return found[0] if found else Bookmark(position=0)


def select_unread_items(viewer: Viewer, scene: Any, position: Any) -> QuerySet[Item]:
    items = select_visible_items(viewer).filter(scene=scene, position__gt=position)
    return items.exclude(author=viewer.member_id, stand_in="").order_by("position")


@compile_query
def _select_unread_end(
    viewer: Viewer, order: str, *, scene_id: str, after: int
) -> QuerySet:
    return select_unread_items(viewer, scene_id, after).order_by(order)[:1]


def get_first_unread(viewer: Viewer, scene: Scene, position: int) -> Item | None:
    items = _select_unread_end(viewer, "position", scene_id=scene.pk, after=position)
    return items[0] if items else None


def get_last_unread(viewer: Viewer, scene: Scene, position: int) -> Item | None:
    items = _select_unread_end(viewer, "-position", scene_id=scene.pk, after=position)
    return items[0] if items else None
