"""All that a page shows of an item, as a plain tuple from one query."""
import json
from datetime import datetime
from typing import Any, Iterable, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from characters.compiled_query import compile_query
from games.access.viewer import GM_KEY, Viewer
from games.access.visibility import (
    build_hidden_stats_expression,
    build_opened_condition,
    select_visible_changes,
    select_visible_items,
)
from games.models.members import format_imported_name
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.scenes import AudienceKind, SceneKind
from games.models.timeline import Item
from games.selectors.dice.hidden_reasons import parse_entry, redact_reason
from games.selectors.posts.versions import render_posts_with_blocks


class TimelineRow(NamedTuple):
    id: str
    position: int
    created_at: datetime
    scene_id: str
    scene_kind: str
    voice: str
    author_id: str
    author_name: str
    is_named: bool
    is_imported: bool
    character_id: str | None
    character_name: str | None
    alias: str
    portrait: str | None
    audience_kind: str
    audience_label: str
    is_audience_current: bool
    is_opened: bool
    html: str | None
    notes_html: str | None
    # Only on its way here: a finished row says nothing of what it leaves out.
    has_passages: bool | None
    deleted_by: str | None
    is_edited: bool
    seq: int | None
    entry_body: str | None
    is_revealed: bool | None
    withdrawn_because: str | None
    opponent_id: str | None
    is_answered: bool | None
    stand_in: str
    hidden_body: str | None
    shows_hidden: bool | None
    overruled_as: str | None
    # In a call for a roll, those who have yet to make it: each one's name and deadline.
    awaited: dict[str, tuple[str, datetime | None]] | None

    @property
    def is_narration(self) -> bool:
        return self.voice == GM_KEY and not self.alias

    @property
    def speaker(self) -> str:
        """Empty for the narrator."""
        is_member = self.voice == self.author_id
        return self.author_name if is_member else self.character_name or self.alias

    @property
    def is_private(self) -> bool:
        return self.audience_kind not in (AudienceKind.EVERYONE, AudienceKind.PRESENT)

    @property
    def is_for_earlier_cast(self) -> bool:
        """Whether it is restricted to others than the scene's heading now names."""
        is_restricted = self.audience_kind == AudienceKind.PRESENT
        return is_restricted and not (self.is_audience_current or self.is_opened)

    @property
    def entry(self) -> dict[str, Any]:
        """With its hidden numbers in place, for a reader who may see them."""
        entry = parse_entry(self.entry_body or "{}")
        if self.hidden_body:
            entry["report"] = json.loads(self.hidden_body)["report"]
        return entry


_LOOKUPS = {
    "scene_kind": "scene__kind",
    "author_name": "author__name",
    "is_named": "author__is_named",
    "is_imported": "author__is_imported",
    "character_name": "character__name",
    "portrait": "character__portrait",
    "audience_kind": "audience__kind",
    "audience_label": "audience__label",
    "is_audience_current": "audience__is_current",
    "html": "post__html",
    "notes_html": "post__notes_html",
    "has_passages": "post__has_passages",
    "deleted_by": "post__deleted_by",
    "seq": "roll__entry__seq",
    "entry_body": "roll__entry__body",
    "is_revealed": "roll__is_revealed",
    "withdrawn_because": "roll__withdrawn_because",
    "opponent_id": "challenge__opponent",
    "shows_hidden": "roll__shows_hidden",
    "overruled_as": "roll__overruled_as",
    "awaited": "call",
    "is_answered": "challenge__is_answered",
}
_COLUMNS = [_LOOKUPS.get(field, field) for field in TimelineRow._fields]


def select_columns(viewer: Viewer, items: QuerySet[Item]) -> QuerySet:
    is_edited = Exists(select_visible_changes(viewer, OuterRef("pk")))
    items = items.annotate(
        is_edited=is_edited,
        is_opened=build_opened_condition(),
        hidden_body=build_hidden_stats_expression(viewer),
    )
    return items.values_list(*_COLUMNS)


def build_rows(viewer: Viewer, values: Iterable[tuple]) -> list[TimelineRow]:
    """From what `columns_of` finds."""
    rows = _add_secret_blocks(
        viewer, _add_awaited_rolls(list(map(TimelineRow._make, values)))
    )
    return [_add_author_credit(viewer, _redact_reason(viewer, row)) for row in rows]


def _redact_reason(viewer: Viewer, row: TimelineRow) -> TimelineRow:
    if row.seq is None or row.entry_body is None:
        return row
    return row._replace(
        entry_body=redact_reason(viewer.campaign, row.seq, row.entry_body)
    )


def load_rows(viewer: Viewer, items: QuerySet[Item]) -> list[TimelineRow]:
    return build_rows(viewer, select_columns(viewer, items))


def _add_author_credit(viewer: Viewer, row: TimelineRow) -> TimelineRow:
    """Outside the table, a player is named only if they have chosen to be."""
    if viewer.is_participant or row.is_named:
        return (
            row._replace(author_name=format_imported_name(row.author_name))
            if row.is_imported
            else row
        )
    if row.voice != row.author_id:
        return row._replace(author_name="")
    # An applicant reads the GM's answers in their own thread.
    return (
        row
        if row.scene_kind == SceneKind.APPLICATION
        else row._replace(author_name=_("A player"))
    )


def _add_secret_blocks(viewer: Viewer, rows: list[TimelineRow]) -> list[TimelineRow]:
    seen = render_posts_with_blocks(
        viewer, [row.id for row in rows if row.has_passages]
    )

    def complete_row(row: TimelineRow) -> TimelineRow:
        html, notes_html = seen.get(row.id, (row.html, row.notes_html))
        return row._replace(html=html, notes_html=notes_html, has_passages=False)

    return [complete_row(row) if row.has_passages else row for row in rows]


@compile_query
def select_awaited_rolls(*, item_ids: list[str]) -> QuerySet:
    pending_actions = PendingAction.objects.filter(
        item__in=item_ids, kind=PendingActionKind.ROLL
    )
    columns = "item", "character", "character__name", "due_at"
    return pending_actions.order_by("character__name").values_list(*columns)


def _add_awaited_rolls(rows: list[TimelineRow]) -> list[TimelineRow]:
    calls: dict[Any, dict] = {row.id: {} for row in rows if row.awaited}
    if not calls:
        return rows
    for item_id, character_id, name, due_at in select_awaited_rolls(
        item_ids=list(calls)
    ):
        calls[item_id][character_id] = name, due_at
    return [row._replace(awaited=calls[row.id]) if row.awaited else row for row in rows]


@compile_query
def _select_by_ids(viewer: Viewer, *, ids: list[str]) -> QuerySet:
    return select_columns(viewer, select_visible_items(viewer).filter(pk__in=ids))


def load_item_rows(viewer: Viewer, *item_ids: Any) -> list[TimelineRow]:
    """The rows of those that the viewer may see, in no order."""
    return build_rows(viewer, _select_by_ids(viewer, ids=list(item_ids)))
