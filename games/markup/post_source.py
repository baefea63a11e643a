"""A post's text and notes as typed, and as each reader gets them."""
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from itertools import compress, count
from typing import Any, Callable, Iterator, Mapping

from django.utils.html import format_html

from games.markup.render import RenderedMarkup, check_size
from games.markup.secret_blocks import (
    Segment,
    join_source,
    merge_adjacent_segments,
    split,
)
from games.markup.secret_tags import validate_known_tags

# The passages that a reader sees, by number from 1, each with its readers' names.
Labels = Mapping[int, str]
_ROLLED = re.compile(r"#([0-9]+\.[0-9]+)\s*$")


def roll_number(token: str) -> str | None:
    """`[[1d6]]` is kept as `[[1d6 #12.1]]`: the first roll of the log's entry 12."""
    match = _ROLLED.search(token)
    return match[1] if match else None


@dataclass(frozen=True)
class PostSource:
    text: str
    notes: str = ""
    rolls: Mapping[str, Any] = field(default_factory=dict)
    # In a text that is posted for its author, `[[1d6]]` is just text.
    has_dice: bool = True

    @cached_property
    def _fields(self) -> tuple[list[Segment], list[Segment]]:
        return split(self.text), split(self.notes)

    def enumerate_segments(self) -> Iterator[tuple[int, Segment]]:
        """Each segment of the text and then the notes, with its part's number."""
        numbers = count(1)
        for segments in self._fields:
            for segment in segments:
                yield 0 if segment.names is None else next(numbers), segment

    @cached_property
    def passages(self) -> dict[int, Segment]:
        return {
            number: segment for number, segment in self.enumerate_segments() if number
        }

    def _select_segments(self, labels: Labels) -> list[list[Segment]]:
        shown = [
            Segment(segment.text, labels.get(number))
            if number in labels or not number
            else None
            for number, segment in self.enumerate_segments()
        ]
        middle = len(self._fields[0])
        return [
            merge_adjacent_segments(half) for half in (shown[:middle], shown[middle:])
        ]

    def split_visible_segments(self, labels: Labels) -> list[list[Segment]]:
        """The text's segments, and the notes'."""
        return [
            [Segment(text.strip(), names) for text, names in segments]
            for segments in self._select_segments(labels)
        ]

    def get_source(self, labels: Labels) -> list[str]:
        """The text and the notes, with only the passages in `labels`, retagged."""
        return [join_source(each).strip() for each in self._select_segments(labels)]

    def rewrite(self, change: Callable[[str], str]) -> list[str]:
        """The text and the notes, with each segment changed on its own."""
        return [
            join_source(Segment(change(text), names) for text, names in segments)
            for segments in self._fields
        ]

    @cached_property
    def quoted_passage_numbers(self) -> set[int]:
        fields = self.split_visible_segments(dict.fromkeys(self.passages, ""))
        pages = (RenderedMarkup(segments, self._roll_html) for segments in fields)
        flags = (flag for page in pages for flag in page.is_passage_quoted)
        return set(compress(self.passages, flags))

    def html(self, labels: Labels) -> list[str]:
        if not labels:
            return [page.html for page in self._open]
        return [
            RenderedMarkup(each, self._roll_html).html
            for each in self.split_visible_segments(labels)
        ]

    @cached_property
    def _open(self) -> list[RenderedMarkup]:
        return [
            RenderedMarkup(segments, self._roll_html)
            for segments in self.split_visible_segments({})
        ]

    @cached_property
    def _secret(self) -> dict[int, RenderedMarkup]:
        return {
            number: RenderedMarkup([Segment(passage.text)], self._roll_html)
            for number, passage in self.passages.items()
        }

    @property
    def part_html(self) -> dict[int, str]:
        secret = {number: page.html for number, page in self._secret.items()}
        return {0: "".join(self.html({}))} | secret

    @property
    def is_all_secret(self) -> bool:
        """An empty box or style around a passage is as empty as nothing."""
        return bool(self.passages) and not _has_visible_content(self.part_html[0])

    def validate(self) -> "PostSource":
        """Call before the transaction: a long post then holds up no other writer."""
        check_size(self.text)
        check_size(self.notes)
        for _number, segment in self.enumerate_segments():
            validate_known_tags(segment.text)
        for page in (*self._open, *self._secret.values()):
            page.check()
        return self

    def _roll_html(self, token: str) -> str | None:
        if not self.has_dice:
            return None
        if roll := self.rolls.get(roll_number(token) or ""):
            chip = '<a class="inline-roll" href="/posts/{card}/">{result}</a>'
            return format_html(chip, **roll)
        return format_html('<span class="inline-roll">{} = ?</span>', token)


def _has_visible_content(html: str) -> bool:
    """A word, a number, an emoji or a picture. Stray punctuation is not enough."""
    bare = unescape(re.sub(r"<(cite|summary)>.*?</\1>|<(?!img)[^>]*>", "", html))
    return any(sign.isalnum() or unicodedata.category(sign) == "So" for sign in bare)
