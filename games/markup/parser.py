"""Markdown for fiction, with the BBCode of a line. Nothing typed is swallowed."""
import re
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.rules_inline import StateInline, image, link

MAX_DEPTH = 8
INLINE_ROLL = re.compile(r"\[\[([^\[\]\n]{1,220})\]\]")

_TIMES = re.compile(r"(?<=[0-9)])\*(?=[0-9(])")
# Without re.ASCII, "ı" would match "i" and "ſ" would match "s".
_SAFE_LINK = re.compile(r"https?://|mailto:|[/#]", re.IGNORECASE | re.ASCII)
_STYLE = re.compile(
    r"\[(?P<slash>/?)(?P<name>(?a:b|i|u|s|color|url))"
    r"(?:=(?P<value>[^\[\]\n]{1,2000}))?\]"
    r"(?!\((?:https?:|/))",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"\[((?a:url|img))(?:[= ][^\[\]\n]{0,40})?\] ?([^\s\[\]]{1,2000}) ?\[/\1\]",
    re.IGNORECASE,
)
# The parser's own search for a link's end is quadratic in the brackets that follow.
_LINK_AHEAD = re.compile(
    r"!?\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*){0,2}\]"
    r"\([^()\[]*(?:\([^()\[]*\)[^()\[]*){0,2}\)"
)
_PLAIN = re.compile(r"(?:[^\n!*<\[\]\\_`~]+|!(?!\[))+")


def is_safe_link(address: str) -> bool:
    return bool(_SAFE_LINK.match(address))


def _list_unless_dialogue(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`- Hola` is somebody speaking and `+ 2` a bonus. Bullets start with `*`."""
    start = state.bMarks[line] + state.tShift[line]
    if state.src.startswith(("-", "+"), start):
        return False
    return list_block(state, line, end, silent)


def _end_of_quote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line without `>` is the reply. Looking further for more quote is quadratic."""
    return silent


def _consume_as_text(pattern: re.Pattern, state: StateInline, silent: bool) -> bool:
    if not (match := pattern.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def _parse_bracket_tag(state: StateInline, silent: bool) -> bool:
    """An inline roll, or a BBCode tag."""
    if state.src[state.pos] != "[":
        return False
    for kind, pattern in (
        ("roll", INLINE_ROLL),
        ("address", _ADDRESS),
        ("style", _STYLE),
    ):
        match = pattern.match(state.src, state.pos, state.posMax)
        if match and not (kind == "address" and match[0][:5].lower() == "[url="):
            if not silent:
                state.push(kind, "", 0).meta = {"match": match}
            state.pos = match.end()
            return True
    return False


def _link_or_image(state: StateInline, silent: bool) -> bool:
    if not _LINK_AHEAD.match(state.src, state.pos, state.posMax):
        return False
    return image(state, silent) or link(state, silent)


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("zero", {"breaks": True, "maxNesting": MAX_DEPTH + 3})
        # Left out: `code` takes an indented paragraph for source code, `lheading` a
        # line above a dash for a title, and `reference` hides `[Ruan]: hola`.
        self.enable(["blockquote", "heading", "hr", "list", "newline", "escape"])
        self.enable(["backticks", "emphasis", "strikethrough", "link", "autolink"])
        rules = self.inline.ruler
        rules.at("text", partial(_consume_as_text, _PLAIN))
        # The stars in `2*3*4` multiply.
        rules.before("emphasis", "times_sign", partial(_consume_as_text, _TIMES))
        rules.before("link", "bracketed", _parse_bracket_tag)
        rules.at("link", _link_or_image)
        rules = self.block.ruler
        rules.at("list", _list_unless_dialogue, {"alt": ["paragraph"]})
        rules.before(
            "paragraph", "end_of_quote", _end_of_quote, {"alt": ["blockquote"]}
        )

    def validateLink(self, url: str) -> bool:
        return is_safe_link(url)


PARSER = _Parser()
