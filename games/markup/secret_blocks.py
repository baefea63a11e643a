"""Finds a text's secret passages. What only resembles one is refused, not published."""
import re
from typing import Iterable, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.markup.segment_joining import join_segments
from rules.text import normalize_name

MAX_PASSAGES = 50
TAGS = frozenset({"secreto", "secret", "privado", "private", "note"})
MISTYPED = gettext_lazy(
    "“%(tag)s” looks like a mistyped secret. Write [secreto=Name]…[/secreto], or \\[ "
    "for a plain bracket."
)

_LIKE_A_TAG = re.compile(
    r"""(?<!\\) (?P<bracket>[\[({<]) [ \t]? (?P<slash>[/\\]?) [ \t]?
    (?P<word>[^\W\d_]{3,12}) (?!\w)
    (?P<rest>[^\[\]\n]{0,500}\] (?!\((?:https?:|mailto:|[/\#])))?""",
    re.VERBOSE,
)


class Segment(NamedTuple):
    text: str
    # A passage's recipients, as typed or as shown. None for open text.
    names: str | None = None


def _generate_misspellings(word: str) -> set[str]:
    """Two words share one if a letter is missing, added, changed or swapped."""
    return {word, *(word[:i] + word[i + 1 :] for i in range(len(word)))}


_NEAR = frozenset(slip for tag in TAGS for slip in _generate_misspellings(tag))


def _build_error(message: str, match: re.Match) -> ValidationError:
    return ValidationError(message, params={"tag": match[0][:40]})


def _is_well_formed(match: re.Match) -> bool:
    rest = (match["rest"] or "").lstrip()
    if match["slash"]:
        return match["slash"] == "/" and rest == "]"
    return rest == "]" or rest.startswith("=")


def _is_mistyped(match: re.Match, word: str) -> bool:
    is_closing = bool(match["slash"])
    if match["bracket"] != "[":
        return is_closing and word in TAGS
    if _NEAR.isdisjoint(_generate_misspellings(word)):
        return False
    after = match.string[match.end("word") : match.end("word") + 3].lstrip()
    if is_closing or after.startswith("="):
        return True
    # `[nota]` and `[secreto a voces](…)` are prose.
    return len(word) > 4 and bool(match["rest"]) and (word in TAGS or after[:1] == "]")


def _find_tags(text: str) -> Iterable[re.Match]:
    position = 0
    while match := _LIKE_A_TAG.search(text, position):
        word = match["word"]
        word = word.lower() if word.isascii() else normalize_name(word)
        if match["bracket"] == "[" and word in TAGS and _is_well_formed(match):
            position = match.end()
            yield match
        elif _is_mistyped(match, word):
            raise _build_error(MISTYPED, match)
        else:
            position = match.end("word")


def find_secret_tag(text: str) -> str | None:
    """Return the first secret tag in `text`, whether well formed or mistyped."""
    try:
        return next((tag[0][:40] for tag in _find_tags(text)), None)
    except ValidationError as mistyped:
        return mistyped.params["tag"]  # type: ignore[index]


def split(text: str) -> list[Segment]:
    """Open text and passages by turns. It starts and ends with open text."""
    segments, position = [], 0
    opening: re.Match | None = None
    for tag in _find_tags(text):
        if tag["slash"] and not opening:
            raise _build_error(
                _("“%(tag)s” closes a secret that was never opened."), tag
            )
        if opening and not tag["slash"]:
            raise _build_error(
                _("“%(tag)s” is not closed before the next secret."), opening
            )
        names = opening["rest"].strip(" \t=]\"'“”«»") if opening else None
        segments.append(Segment(text[position : tag.start()], names))
        position, opening = tag.end(), None if opening else tag
    if opening:
        raise _build_error(
            _("“%(tag)s” is never closed. End it with [/secreto]."), opening
        )
    if len(segments) > 2 * MAX_PASSAGES:
        message = _("The text has more than %(limit)d secret passages.")
        raise ValidationError(message, params={"limit": MAX_PASSAGES})
    return [*segments, Segment(text[position:])]


def merge_adjacent_segments(segments: Iterable[Segment | None]) -> list[Segment]:
    """Close up the text around the passages that a reader does not see, the Nones."""
    merged: list[Segment] = []
    for segment in filter(None, segments):
        if merged and segment.names is None and merged[-1].names is None:
            segment = Segment(join_segments(merged.pop().text, segment.text))
        merged.append(segment)
    return merged


def wrap_in_secret_tag(text: str, names: str) -> str:
    return f"[secreto{names and '='}{names}]{text}[/secreto]"


def join_source(segments: Iterable[Segment]) -> str:
    """The inverse of `split`."""
    return "".join(
        text if names is None else wrap_in_secret_tag(text, names)
        for text, names in segments
    )
