"""An item's HTML depends on nothing but its row and its reader, so it can be kept."""
from datetime import tzinfo
from functools import lru_cache
from typing import Any, Callable

from django.template.loader import get_template
from django.utils import timezone
from markupsafe import Markup

from games.access.viewer import Viewer
from games.selectors.timeline.rows import TimelineRow

# With these two, the cache holds some 30 MB at most.
MAX_CACHE_ENTRIES = 2_000
MAX_CACHED_LENGTH = 4_000


@lru_cache(maxsize=MAX_CACHE_ENTRIES)
def _render_cached(
    draw: Callable[..., str], viewer: Viewer, row: TimelineRow, zone: tzinfo
) -> str:
    """Each language has a `draw` of its own."""
    return str(draw(viewer, row)).strip()


def render_items(viewer: Viewer, rows: list[TimelineRow]) -> Markup:
    template: Any = get_template("timeline/item.html")
    draw, zone = template.template.module.item, timezone.get_current_timezone()

    def render_row(row: TimelineRow) -> str:
        length = sum(
            len(text or "") for text in (row.html, row.notes_html, row.entry_body)
        )
        is_cacheable = row.awaited is None and length < MAX_CACHED_LENGTH
        return (
            _render_cached(draw, viewer, row, zone)
            if is_cacheable
            else draw(viewer, row).strip()
        )

    return Markup("".join(map(render_row, rows)))
