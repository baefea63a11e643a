from typing import Any, Iterable, NamedTuple

from django.utils.translation import gettext as _

from games.access.scene_context import SceneContext
from games.access.viewer import PUBLIC_KEYS, Viewer
from games.access.visibility import get_audience_keys, select_visible_parts
from games.markup.inline_rolls import replace_rolls_with_text
from games.markup.post_source import PostSource
from games.models.posts import Post
from games.models.scenes import AudienceKind
from games.selectors.timeline.rows import TimelineRow, load_item_rows


class Quote(NamedTuple):
    speaker: str
    text: str
    # Those to whom a reply is whispered, besides the GM. None for an open one.
    recipients: list[str] | None
    # For quoting a selection: the names to tag each passage with, by its shown label.
    passage_names: dict[str, str]

    @property
    def markup(self) -> str:
        return f"[quote={self.speaker}]{self.text}[/quote]\n"


class _Passage(NamedTuple):
    label: str
    keys: frozenset[str]


def _get_visible_passages(viewer: Viewer, post: Post) -> dict[int, _Passage]:
    parts = select_visible_parts(viewer).filter(post=post, revision=None, number__gt=0)
    rows: Iterable[Any] = parts.values_list("number", "audience__label", "audience")
    return {
        number: _Passage(label, get_audience_keys(pk)) for number, label, pk in rows
    }


def _get_known_readers(
    scene_context: SceneContext,
    row: TimelineRow,
    post: Post,
    passages: Iterable[_Passage],
) -> frozenset[str] | None:
    """The keys known to have read `post`, or None if all in the scene now can."""
    if row.audience_kind == AudienceKind.PASSAGES:
        return frozenset().union(*(passage.keys for passage in passages))
    keys = get_audience_keys(post.item.audience_id)
    reaches_everyone = scene_context.everyone.keys <= keys or not keys.isdisjoint(
        PUBLIC_KEYS
    )
    return None if reaches_everyone and not row.is_private else keys


def build_quote(scene_context: SceneContext, post: Post) -> Quote:
    """What the viewer reads of `post`, for no reader who lacks the original.

    A passage stays one, for its readers and its speaker under their current names. A
    roll becomes text.
    """
    viewer = scene_context.viewer
    (row,) = load_item_rows(viewer, post.pk)
    passages = _get_visible_passages(viewer, post)
    readers = _get_known_readers(scene_context, row, post, passages.values())
    reachable = (
        scene_context.present.keys()
        if readers is None
        else readers & scene_context.present.keys()
    )
    names = {
        number: ", ".join(
            sorted(scene_context.present[key] for key in passage.keys & reachable)
        )
        for number, passage in passages.items()
    }
    text, notes = PostSource(post.text, post.notes).get_source(names)
    return Quote(
        (row.speaker or _("Narrator")).translate(str.maketrans("[]", "()")),
        replace_rolls_with_text(text or notes, post.rolls),
        None if readers is None else sorted(reachable - viewer.character_ids),
        {passages[number].label: names[number] for number in names},
    )
