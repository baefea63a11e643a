"""Closes up a text where a passage was, leaving no gap and no empty wrapping."""
import re

from games.markup.parser import MAX_DEPTH

# Only this much of the text before a seam is searched.
_REACH = 220
_OPEN_TAG = re.compile(r"(?<!\\)\[([a-z]+)(?:=[^\[\]\n]*)?\]\s*\Z", re.IGNORECASE)
_OPEN_MARKS = re.compile(r"(?<![^\s\]])[*_~(«“\"¿¡]+\Z")
_CLOSING = re.compile(r"[.,;:!?)»”]|[*_~]+(?![\w*_~])")
_MIRROR = str.maketrans("(«“¿¡", ")»”?!")
# A line that holds only a quote's mark, a bullet, a heading's or a dash of dialogue.
_BARE_LINE = re.compile(r"^(?:[ \t>#—–-]|(?:\*|[0-9]{1,9}[.)])[ \t])+\Z", re.MULTILINE)
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")


def _match_at_end(pattern: re.Pattern, left: str) -> re.Match | None:
    return pattern.search(left, max(0, len(left) - _REACH))


def _strip_empty_markup(left: str, right: str) -> tuple[str, str]:
    """Without the innermost markup that held only the passage, if there is any."""
    if tag := _match_at_end(_OPEN_TAG, left):
        closing, tail = f"[/{tag[1].lower()}]", right.lstrip()
        if tail[: len(closing)].lower() == closing:
            return left[: tag.start()], tail[len(closing) :]
    if marks := _match_at_end(_OPEN_MARKS, left):
        if right.startswith(closing := marks[0][::-1].translate(_MIRROR)):
            return left[: marks.start()], right[len(closing) :]
    if _LINE_END.match(right) and (line := _match_at_end(_BARE_LINE, left)):
        return left[: line.start()], right
    return left, right


def join_segments(left: str, right: str) -> str:
    """As if what stood between them had never been typed."""
    for _layer in range(2 * MAX_DEPTH):
        if (inner := _strip_empty_markup(left, right)) == (left, right):
            break
        left, right = inner
    head, tail = left.rstrip(), right.lstrip()
    gaps = left[len(head) :], right[: len(right) - len(tail)]
    gap = max(gaps, key=lambda gap: (gap.count("\n"), len(gap)))
    if "\n" not in gap and (_CLOSING.match(right) or _match_at_end(_OPEN_MARKS, left)):
        gap = ""
    return head + gap + tail
