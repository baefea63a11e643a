"""Moves bookmarks. One passes an unseen item only when its member asks."""
from typing import Collection

from games.access.permissions import require_member
from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.actions.locking import lock_for_private_write
from games.actions.notifications.lifecycle import mark_notices_read
from games.models.reading import Bookmark
from games.models.scenes import Scene
from games.models.timeline import Item
from games.selectors.notifications.unread import has_notices, read_with
from games.selectors.reading import get_bookmark, get_first_unread, select_unread_items


def _save_bookmark(viewer: Viewer, scene: Scene, bookmark: Bookmark) -> None:
    bookmark.member_id, bookmark.scene = viewer.member_id, scene
    bookmark.save()


def _advance_bookmark(
    viewer: Viewer,
    scene: Scene,
    bookmark: Bookmark,
    position: int,
    seen_positions: Collection[int] = (),
) -> None:
    bookmark.position = max(bookmark.position, position)
    _save_bookmark(viewer, scene, bookmark)
    if seen_positions or has_notices(viewer, scene, bookmark.position):
        mark_notices_read(
            read_with(viewer.member_id, scene.pk, bookmark.position, seen_positions)
        )


def record_seen_items(viewer: Viewer, scene: Scene, positions: Collection[int]) -> None:
    """Advance over the items at `positions`, up to the first unread one not there.

    The notices about those items are read even if the bookmark cannot reach them.
    """
    require_member(viewer)
    if not (
        positions or has_notices(viewer, scene, get_bookmark(viewer, scene).position)
    ):
        return
    with lock_for_private_write(viewer, scene) as viewer:
        require_member(viewer)
        items = select_visible_items(viewer).filter(scene=scene, position__in=positions)
        seen = list(items.values_list("position", flat=True))
        bookmark = get_bookmark(viewer, scene)
        unread = select_unread_items(viewer, scene, bookmark.position)
        gap = unread.exclude(position__in=seen).first()
        reached = [position for position in seen if not gap or position < gap.position]
        _advance_bookmark(viewer, scene, bookmark, max(reached, default=0), seen)


def record_own_post(viewer: Viewer, item: Item) -> None:
    """Remember `item.voice`, and pass `item` if nothing before it is unread.

    Call under the campaign's lock.
    """
    bookmark = get_bookmark(viewer, item.scene)
    if not item.stand_in:
        bookmark.voice = item.voice
    gap = get_first_unread(viewer, item.scene, bookmark.position)
    is_reached = gap is None or gap.position >= item.position
    _advance_bookmark(viewer, item.scene, bookmark, item.position if is_reached else 0)


def mark_read_through(viewer: Viewer, item: Item) -> None:
    with lock_for_private_write(viewer, item) as viewer:
        require_member(viewer)
        bookmark = get_bookmark(viewer, item.scene)
        _advance_bookmark(viewer, item.scene, bookmark, item.position)


def mark_unread_from(viewer: Viewer, item: Item) -> None:
    with lock_for_private_write(viewer, item) as viewer:
        require_member(viewer)
        bookmark = get_bookmark(viewer, item.scene)
        bookmark.position = min(bookmark.position, item.position - 1)
        _save_bookmark(viewer, item.scene, bookmark)
