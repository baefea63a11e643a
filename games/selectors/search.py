"""Hits come newest first. A ranking would weigh words by their use in secrets."""
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Callable, Sequence

from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.core.search_text import WORD, split_words
from games.markup.render import extract_unspoiled_text
from games.models.posts import Part
from games.selectors.timeline.rows import TimelineRow, load_item_rows
from rules.text import normalize_text

PAGE_SIZE = 20
MAX_PAGES = 50
_BEFORE, _AFTER = 70, 170

Phrases = Sequence[tuple[str, ...]]


@dataclass(frozen=True)
class Hit:
    row: TimelineRow
    campaign: str
    scene: str
    # Plain text and matches by turns.
    snippet: list[str]


def build_snippet(text: str, phrases: Phrases) -> list[str]:
    # Some keyboards type an accent apart from its letter, which would split the word.
    text = normalize_text("NFC", text)
    found = list(WORD.finditer(text))
    words = [
        "".join(split_words(word[0])) if not word[0].isascii() else word[0].lower()
        for word in found
    ]
    firsts = {phrase[0] for phrase in phrases}
    spans = [
        (found[index].start(), found[index + len(phrase) - 1].end())
        for index, word in enumerate(words)
        if word in firsts
        for phrase in phrases
        if tuple(words[index : index + len(phrase)]) == phrase
    ]
    first, last = spans[0] if spans else (0, 0)
    start = text.rfind(" ", 0, max(0, first - _BEFORE)) + 1
    end = len(text)
    if end > last + _AFTER:
        end = max(last, text.rfind(" ", last, last + _AFTER))
    pieces, position = [], start
    for left, right in spans:
        if position <= left and right <= end:
            pieces += [text[position:left], text[left:right]]
            position = right
    pieces.append(text[position:end] + "…" * (end < len(text)))
    pieces[0] = "…" * bool(start) + pieces[0]
    return pieces


def get_page_of_hits(
    parts: QuerySet[Part],
    phrases: Phrases,
    number: int,
    viewer_in: Callable[[str], Viewer],
) -> tuple[list[Hit], bool]:
    """With whether more follow. A snippet comes from the post as it is seen."""
    start = (number - 1) * PAGE_SIZE
    found: Any = parts.values_list(
        "post", "post__item__scene__campaign", "post__item__scene__title"
    )[start : start + PAGE_SIZE + 1]
    places = {post_id: place for post_id, *place in list(found)[:PAGE_SIZE]}
    by_campaign = defaultdict(list)
    for post_id, (campaign_id, _title) in places.items():
        by_campaign[campaign_id].append(post_id)
    hits = {}
    for campaign_id, ids in by_campaign.items():
        viewer = viewer_in(campaign_id)
        for row in load_item_rows(viewer, *ids):
            text = " ".join(
                extract_unspoiled_text(f"{row.html}{row.notes_html}").split()
            )
            title = places[row.id][1]
            hits[row.id] = Hit(
                row, viewer.campaign.title, title, build_snippet(text, phrases)
            )
    has_more = len(found) > PAGE_SIZE and number < MAX_PAGES
    return [hits[post_id] for post_id in places if post_id in hits], has_more
