"""Exports posts and cards, a batch at a time."""
from collections import defaultdict
from itertools import chain
from typing import Any, Iterable, Iterator

from games.access.viewer import GM_KEY
from games.core.progress import Progress
from games.models.dice import Entry
from games.models.pending_actions import PendingAction
from games.models.posts import Part, Post, Revision
from games.models.rulings import StandingSuccess
from games.models.timeline import Item
from games.transfer.export_outline import CampaignExporter
from games.transfer.format import serialize_fields

_BATCH_SIZE = 400


def _group_rows(rows: Iterable[Any], key: str) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key)].append(row)
    return groups


class _Batch:
    """Some items, with all that hangs from them read in a few queries."""

    def __init__(self, outline: CampaignExporter, items: list[Item]) -> None:
        self.outline, self.items, self.keys = outline, items, outline.keys
        revisions = list(
            Revision.objects.filter(post__item__in=items).order_by("written_at")
        )
        parts = Part.objects.filter(post__item__in=items, number__gt=0).defer("words")
        self.passages = defaultdict(list)
        for part in parts.order_by("number"):
            self.passages[part.revision_id or part.post_id].append(part.audience_id)
        self.revisions = _group_rows(revisions, "post_id")
        entries = Entry.objects.filter(item__in=items).only("item", "seq", "is_hidden")
        self.entries = _group_rows(entries.order_by("seq"), "item_id")
        self.pending_actions = _group_rows(
            PendingAction.objects.filter(item__in=items), "item_id"
        )
        self.standing = dict(
            StandingSuccess.objects.filter(roll__in=items).values_list("roll", "pick")
        )
        posts = [item.post for item in items if hasattr(item, "post")]
        self.audiences = outline.audiences(
            chain(
                (item.audience_id for item in items),
                *((post.addressed_to_id, post.restores_to_id) for post in posts),
                *((each.audience_id, each.changed_for_id) for each in revisions),
                *self.passages.values(),
            )
        )

    def _serialize_version(self, version: Post | Revision) -> dict[str, Any]:
        return serialize_fields(version) | {
            "writer": self.keys[version.writer_id],
            "text": self.outline.text(version.text),
            "notes": self.outline.text(version.notes),
            "passages": [self.audiences[each] for each in self.passages[version.pk]],
        }

    def _post(self, post: Post) -> dict[str, Any]:
        return self._serialize_version(post) | {
            "addressed_to": self.audiences[post.addressed_to_id],
            "restores_to": self.audiences.get(post.restores_to_id),
            "rolls": {
                number: post.rolls[number]["result"] for number in sorted(post.rolls)
            },
            "history": [
                self._serialize_version(each)
                | {
                    "audience": self.audiences[each.audience_id],
                    "changed_for": self.audiences[each.changed_for_id],
                }
                for each in self.revisions[post.pk]
            ],
        }

    def _serialize_card(self, item: Item) -> dict[str, Any]:
        entries = self.entries[item.pk]
        card = serialize_fields(item.roll) | {
            "entries": [each.seq for each in entries if not each.is_hidden],
            "hidden_entry": next(
                (each.seq for each in entries if each.is_hidden), None
            ),
            "stands_for": self.standing.get(item.pk, ""),
        }
        for name in ("call", "challenge"):
            if asked := getattr(item, name, None):
                card[name] = serialize_fields(asked) | {
                    "opponent": self.keys.get(asked.opponent_id)
                }
        return card

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for item in self.items:
            awaits = (
                [c.kind, self.keys[c.character_id or GM_KEY]]
                for c in self.pending_actions[item.pk]
            )
            yield serialize_fields(item) | {
                "author": self.keys[item.author_id],
                "voice": self.keys[item.voice],
                "audience": self.audiences[item.audience_id],
                "awaits": sorted(awaits),
                **(
                    {"post": self._post(item.post)}
                    if hasattr(item, "post")
                    else {"card": self._serialize_card(item)}
                ),
            }


def serialize_timeline(
    outline: CampaignExporter, progress: Progress
) -> Iterator[dict[str, Any]]:
    progress.total = outline.items.count()
    for number, scene in enumerate(outline.scenes, start=1):
        items = scene.items.select_related("post", "roll", "call", "challenge")
        items, after = items.order_by("position"), -1
        while batch := list(items.filter(position__gt=after)[:_BATCH_SIZE]):
            yield from ({"scene": number} | item for item in _Batch(outline, batch))
            after = batch[-1].position
            progress.add(len(batch))
