"""Finds and validates the rolls typed in a post, such as `[[1d20]]`."""
import re
from collections import Counter, defaultdict
from typing import Any, Iterator, Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.markup.parser import INLINE_ROLL
from games.markup.post_source import PostSource, roll_number
from games.markup.render import RenderedMarkup, extract_plain_text
from games.markup.secret_blocks import Segment
from rules.dice.errors import NotationError
from rules.dice.expression import Throw
from rules.dice.parser import parse
from rules.text import format_message

MAX_ROLLS = 20
MAX_REASON = 200
MAX_REASON_WORDS = 8
# What is escaped, or in code, is passed over.
ROLL_TOKEN = re.compile(rf"\\.|`[^`\n]*`|{INLINE_ROLL.pattern}")
_SPOILER = re.compile(r"(?<!\\)\[(/?)spoiler\b[^\]]*\]", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…]\s+(?=\S)|\n(?=.*\S)")


def _get_preceding_words(part_text: str, start: int) -> str:
    """Return the plain words that end `part_text[start:]`, within their sentence.

    A card cannot keep a spoiler shut, so a spoiler's words are never returned.
    """
    depth = 0
    for tag in _SPOILER.finditer(part_text):
        depth, start = max(0, depth - 1) if tag[1] else depth + 1, max(start, tag.end())
    source = "" if depth else part_text[start:][-2 * MAX_REASON :]
    text = extract_plain_text(
        RenderedMarkup([Segment(source)], lambda token: None).html
    )
    words = _SENTENCE_END.split(text)[-1].split()[-MAX_REASON_WORDS:]
    return " ".join(words).strip(" ,;:(")


def list_roll_reasons(post_source: PostSource) -> list[str]:
    """Return, for each roll in order, the words before it in its own part."""
    reasons, texts = [], defaultdict[int, str](str)
    for number, segment in post_source.enumerate_segments():
        earlier, start = texts[number], len(texts[number])
        texts[number] += segment.text
        for match in (match for match in ROLL_TOKEN.finditer(segment.text) if match[1]):
            reasons.append(
                _get_preceding_words(earlier + segment.text[: match.start()], start)
            )
            start = len(earlier) + match.end()
    return reasons


def _iter_tokens(post_source: PostSource) -> Iterator[tuple[int, str]]:
    for number, segment in post_source.enumerate_segments():
        yield from (
            (number, token) for token in ROLL_TOKEN.findall(segment.text) if token
        )


def parse_inline_rolls(post_source: PostSource) -> list[tuple[int, tuple[Throw, ...]]]:
    """Each roll to make, with its part's number. Raises ValidationError."""
    tokens = list(_iter_tokens(post_source))
    if len(tokens) > MAX_ROLLS:
        message = _("A post takes at most %(limit)d rolls.")
        raise ValidationError(message, params={"limit": MAX_ROLLS})
    plan = []
    for number, token in tokens:
        try:
            plan.append((number, parse(token)))
        except NotationError as error:
            reason = format_message(error.reason, _)
            raise ValidationError(f"[[{token}]]: {reason}") from None
    return plan


def validate_no_new_rolls(post_source: PostSource, before: PostSource) -> None:
    known = {token for _number, token in _iter_tokens(before)}
    for _number, token in _iter_tokens(post_source):
        if token not in known and roll_number(token) not in post_source.rolls:
            message = _("An edit cannot roll [[%(roll)s]]. Roll it in a new post.")
            raise ValidationError(message, params={"roll": token})
    counts, earlier_counts = (
        Counter(roll_number(token) for _number, token in _iter_tokens(each))
        for each in (post_source, before)
    )
    for number in post_source.rolls:
        if counts[number] > max(1, earlier_counts[number]):
            message = _("The roll #%(number)s can appear only once.")
            raise ValidationError(message, params={"number": number})


def replace_rolls_with_text(text: str, rolls: Mapping[str, Any]) -> str:
    """For a quote, which must not roll."""

    def format_roll(match: re.Match) -> str:
        if not match[1]:
            return match[0]
        rolled = rolls.get(roll_number(match[1]) or "")
        return f"({rolled['result'] if rolled else match[1]})"

    return ROLL_TOKEN.sub(format_roll, text)
