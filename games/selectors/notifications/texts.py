"""Notices in words, for one member and as things stand now."""
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Iterable

from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import (
    select_visible_handouts,
    select_visible_scenes,
    select_visible_sheets,
)
from games.markup.render import extract_unspoiled_text
from games.models.notifications import Notice, NoticeKind
from games.selectors.timeline.rows import TimelineRow, load_item_rows
from rules.text import format_message


@dataclass(frozen=True)
class NotificationText:
    id: str
    campaign: str
    headline: str
    # A scene's title, a character's name or a handout's.
    subject: str
    path: str
    created_at: datetime
    is_read: bool
    speaker: str = ""
    text: str = ""


def _get_excerpt(row: TimelineRow) -> str:
    if row.html is not None:
        return extract_unspoiled_text(f"{row.html}{row.notes_html}")
    entry = row.entry
    title = format_message(entry["report"]["title"], _) if "report" in entry else ""
    return ". ".join(filter(None, [title, entry["reason"]]))


def _get_path(notice: Notice) -> str:
    subjects = {
        "item": notice.item_id,
        "unread": notice.scene_id,
        "sheet-history": notice.kind == NoticeKind.EDITED and notice.character_id,
        "sheet": notice.character_id,
        "handout": notice.handout_id,
    }
    return next(reverse(route, args=[pk]) for route, pk in subjects.items() if pk)


def build_notification_texts(
    viewer: Viewer, notices: Iterable[Notice]
) -> list[NotificationText]:
    """Oldest first. A notice of what the viewer no longer sees is left out."""
    chosen: dict[Any, Notice] = {}
    for notice in sorted(notices, key=lambda each: NoticeKind.values.index(each.kind)):
        is_of_post = notice.item_id and notice.kind != NoticeKind.REREAD
        chosen.setdefault(notice.item_id if is_of_post else notice.pk, notice)

    def collect_ids(field: str) -> set[str]:
        return {getattr(notice, field) for notice in chosen.values()} - {None}

    rows = {
        row.id: row
        for row in load_item_rows(viewer, *collect_ids("item_id"))
        if not row.deleted_by
    }
    titles: dict[Any, str] = {}
    for things, field, title in [
        (select_visible_scenes(viewer), "scene_id", "title"),
        (select_visible_sheets(viewer), "character_id", "character__name"),
        (select_visible_handouts(viewer), "handout_id", "title"),
    ]:
        titles.update(things.filter(pk__in=collect_ids(field)).values_list("pk", title))
    notifications = []
    for notice in sorted(chosen.values(), key=lambda each: each.created_at):
        key = notice.scene_id or notice.character_id or notice.handout_id
        row = rows.get(notice.item_id or "")
        if key not in titles or notice.item_id and not row:
            continue
        notifications.append(
            NotificationText(
                notice.pk,
                viewer.campaign.title,
                notice.get_kind_display(),
                titles[key],
                _get_path(notice),
                notice.created_at,
                notice.is_read,
                (row.speaker or _("Narrator")) if row else "",
                _get_excerpt(row) if row else "",
            )
        )
    return notifications
