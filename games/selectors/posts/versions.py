"""A post, or an earlier version of it, as one reader sees it."""
from collections import defaultdict
from datetime import datetime
from functools import lru_cache
from typing import Any, Collection, Iterable, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import get_language

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.access.visibility import select_visible_parts, select_visible_revisions
from games.markup.post_source import Labels, PostSource
from games.models.posts import Post


class RenderedVersion(NamedTuple):
    html: str
    notes_html: str
    writer_id: str
    written_at: datetime


@compile_query
def _select_secret_blocks(viewer: Viewer, *, post_ids: list[str]) -> QuerySet:
    passages = select_visible_parts(viewer).filter(post__in=post_ids, number__gt=0)
    return passages.values_list("post", "revision", "number", "audience__label")


def get_block_labels(viewer: Viewer, item_ids: Collection[str]) -> dict[Any, Labels]:
    """By the id of a post, or of a revision."""
    labels: dict[Any, dict[int, str]] = defaultdict(dict)
    for post_id, revision_id, number, label in _select_secret_blocks(
        viewer, post_ids=list(item_ids)
    ):
        labels[revision_id or post_id][number] = label
    return dict(labels)


def render_with_blocks(labels: Labels, text: str, notes: str, rolls: dict) -> list[str]:
    """Drawn when it is read: to cut a passage out of finished HTML leaves a mark."""
    frozen = tuple((key, tuple(roll.items())) for key, roll in rolls.items())
    return _render_cached(tuple(labels.items()), text, notes, frozen, get_language())


@lru_cache(maxsize=500)
def _render_cached(
    labels: tuple, text: str, notes: str, rolls: tuple, language: str
) -> list[str]:
    thawed = {key: dict(roll) for key, roll in rolls}
    return PostSource(text, notes, thawed, bool(rolls)).html(dict(labels))


def render_posts_with_blocks(
    viewer: Viewer, item_ids: Collection[str]
) -> dict[str, list[str]]:
    """The text and notes of each of these posts in which the viewer reads a passage."""
    labels = get_block_labels(viewer, item_ids) if item_ids else {}
    if not labels:
        return {}
    posts: Iterable[Any] = Post.objects.filter(pk__in=labels).values_list(
        "pk", "text", "notes", "rolls"
    )
    return {pk: render_with_blocks(labels[pk], *source) for pk, *source in posts}


def get_history(viewer: Viewer, post: Post) -> list[RenderedVersion]:
    """Newest first. A reader outside the table gets only the current version.

    A version that reads as the one before it is left out.
    """
    labels = get_block_labels(viewer, [post.pk])
    seen: list[RenderedVersion] = []
    for version in [
        *select_visible_revisions(viewer, post.pk).order_by("written_at"),
        post,
    ]:
        html = [version.html, version.notes_html]
        if version.pk in labels:
            html = render_with_blocks(
                labels[version.pk], version.text, version.notes, post.rolls
            )
        if not seen or list(seen[-1][:2]) != html:
            seen.append(
                RenderedVersion(html[0], html[1], version.writer_id, version.written_at)
            )
    return seen[::-1] if viewer.is_participant else seen[-1:]
