"""Pages of a scene. Each is anchored on a position, so the last costs as the first."""
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.models.scenes import Scene
from games.models.timeline import Item
from games.selectors.timeline.rows import TimelineRow, build_rows, select_columns

PAGE_SIZE = 25
# An open page grows live up to this many items, and then links to newer ones.
MAX_LIVE_SIZE = 200
_NO_END = 10**18


@dataclass(frozen=True)
class TimelinePage:
    """The visible items from position `start` up to, but not including, `end`."""

    rows: list[TimelineRow]
    # Zero when nothing older is visible.
    start: int
    # None when nothing newer is visible.
    end: int | None


def _select_between(
    viewer: Viewer, scene_id: str, start: int, end: int
) -> QuerySet[Item]:
    items = select_visible_items(viewer).filter(scene=scene_id)
    return items.filter(position__gte=start, position__lt=end)


@compile_query
def _select_positions(
    viewer: Viewer, order: str, size: int, **position_range: Any
) -> QuerySet:
    """Found apart from their rows, so that no plan joins a whole scene to cut it."""
    items = _select_between(viewer, **position_range).order_by(order)
    return items.values_list("position", flat=True)[:size]


@compile_query
def _select_columns(viewer: Viewer, **position_range: Any) -> QuerySet:
    return select_columns(
        viewer, _select_between(viewer, **position_range).order_by("position")
    )


def _build_position_range(scene: Scene, start: int, end: int | None) -> dict[str, Any]:
    return {
        "scene_id": scene.pk,
        "start": start,
        "end": _NO_END if end is None else end,
    }


def _has_any(viewer: Viewer, scene: Scene, start: int, end: int | None) -> bool:
    return bool(
        _select_positions(
            viewer, "position", 1, **_build_position_range(scene, start, end)
        )
    )


def _load_page(
    viewer: Viewer, scene: Scene, start: int, end: int | None
) -> TimelinePage:
    rows = build_rows(
        viewer, _select_columns(viewer, **_build_position_range(scene, start, end))
    )
    return TimelinePage(rows, start, end)


def load_page_before(
    viewer: Viewer, scene: Scene, end: int | None = None
) -> TimelinePage:
    """The page that ends at `end` or, without one, the latest."""
    if end is not None and not _has_any(viewer, scene, end, None):
        end = None
    found = _select_positions(
        viewer, "-position", PAGE_SIZE + 1, **_build_position_range(scene, 0, end)
    )
    start = found[PAGE_SIZE - 1] if len(found) > PAGE_SIZE else 0
    return _load_page(viewer, scene, start, end)


def load_page_from(
    viewer: Viewer,
    scene: Scene,
    start: int,
    end: int | None = None,
    *,
    size: int = PAGE_SIZE,
) -> TimelinePage:
    found = _select_positions(
        viewer, "position", size + 1, **_build_position_range(scene, start, end)
    )
    has_older = start > 0 and _has_any(viewer, scene, 0, start)
    return _load_page(
        viewer,
        scene,
        start if has_older else 0,
        found[-1] if len(found) > size else end,
    )


def is_on_latest_page(viewer: Viewer, item: Item) -> bool:
    newer = _select_between(viewer, item.scene_id, item.position + 1, _NO_END)
    return newer[:PAGE_SIZE].count() < PAGE_SIZE
