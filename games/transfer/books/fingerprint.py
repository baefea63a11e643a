"""Tells whether a book made earlier is still what its reader may see."""
import hashlib
from typing import Any, Iterable, Iterator

from django.db.models import OuterRef, Subquery

from games.access.viewer import OPENED_KEY
from games.access.visibility import select_visible_changes, select_visible_parts
from games.transfer.books.book import Book


def _iter_sources(book: Book) -> Iterator[Iterable[Any]]:
    viewer, campaign = book.viewer, book.viewer.campaign
    yield campaign.title, campaign.pitch, campaign.cover.name, viewer.is_participant
    yield [(scene.pk, scene.title) for scene in book.scenes()]
    yield book.cast().values_list(
        "character__name",
        "character__description",
        "character__portrait",
        "player__is_named",
        "player__name",
    )
    items = book.items().order_by("position", "pk")
    hidden_seqs = list(campaign.hidden_reasons)
    yield items.filter(roll__entry__seq__in=hidden_seqs).values_list("pk")
    # A post's last visible edit stands for its text, which is far more to read.
    changes = select_visible_changes(viewer, OuterRef("pk")).order_by("-written_at")
    yield items.values_list(
        "pk",
        "author__is_named",
        "author__name",
        "character__name",
        "roll__shows_hidden",
        "roll__withdrawn_because",
        Subquery(changes.values("pk")[:1]),
    ).iterator()
    # Of an opened secret, the reader sees no edits.
    opened = items.filter(audience__grants__key=OPENED_KEY)
    yield opened.values_list("post__html", "post__notes_html").iterator()
    passages = select_visible_parts(viewer).filter(
        number__gt=0, revision=None, post__item__in=items
    )
    yield passages.order_by("post", "number").values_list("post", "audience__label")


def compute_fingerprint(book: Book) -> str:
    """Of all that the book shows, and of nothing that its reader may not see."""
    digest = hashlib.sha256()
    for rows in _iter_sources(book):
        for row in rows:
            digest.update(repr(row).encode())
    return digest.hexdigest()
