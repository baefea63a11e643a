"""Users' text as HTML that is safe in a page. No tag or attribute is theirs."""
import re
from html import escape, unescape
from typing import Callable, Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from markdown_it.token import Token

from games.markup.inline import Inline
from games.markup.parser import MAX_DEPTH, PARSER
from games.markup.secret_blocks import Segment, split

MAX_LENGTH = 50_000
MAX_LINES = 2_500
MAX_MARKS = 4_000

# The parser's time grows with these far faster than with other characters.
_MARKS = re.compile(r"[*_~\[\]`<>\\]|[0-9][.)][ \t](?=[ \t]*[0-9]+[.)]\s)")
_BOX = re.compile(
    r"(?<!\\)\[(?P<slash>/?)(?P<name>(?a:quote|spoiler|ooc))"
    r"(?:=(?P<title>[^\[\]\n]{0,200}))?\]",
    re.IGNORECASE,
)
_BOXES = {
    "quote": ("<blockquote>", "<cite>{}</cite>", "</blockquote>"),
    "spoiler": ("<details>", "<summary>{}</summary>", "</details>"),
    "ooc": ('<div class="ooc">', "<cite>{}</cite>", "</div>"),
}
_TAG = re.compile(r"<(?:/?(?:strong|em|u|s|span|a|code)\b[^>]*|([^>]*))>")

RollHtml = Callable[[str], str | None]


def check_size(text: str) -> None:
    if len(text) > MAX_LENGTH:
        message = _("The text has %(count)d characters, and the limit is %(limit)d.")
        raise ValidationError(message, params={"count": len(text), "limit": MAX_LENGTH})
    if len(text.splitlines()) > MAX_LINES:
        message = _("The text has more than %(limit)d lines.")
        raise ValidationError(message, params={"limit": MAX_LINES})
    if len(_MARKS.findall(text)) > MAX_MARKS:
        message = _(
            "The text has more than %(limit)d formatting marks, such as * or [."
        )
        raise ValidationError(message, params={"limit": MAX_MARKS})


class RenderedMarkup:
    """HTML, written a segment at a time."""

    def __init__(self, segments: Iterable[Segment], roll_html: RollHtml) -> None:
        self._roll_html, self._pieces = roll_html, list[str]()
        # Past its own limit the parser drops the rest of the text in silence.
        self.is_too_deep = False
        # For each passage in order, whether it is inside a [quote].
        self.is_passage_quoted: list[bool] = []
        inline, boxes = Inline(roll_html), list[str]()
        for text, names in segments:
            if names is None:
                self._write(text, inline, boxes)
            else:
                self.is_passage_quoted.append("quote" in boxes)
                self._write_secret_block(text, names)
        self._close(boxes, 0)
        self.html = "".join(self._pieces)

    def check(self) -> None:
        if self.is_too_deep:
            raise ValidationError(_("Quotes and lists are nested too deeply."))

    def _write_secret_block(self, text: str, names: str) -> None:
        label = _("Only for: %(names)s") % {"names": names} if names else _("GM only")
        self._pieces.append(
            f'<div class="passage" data-names="{escape(names)}">'
            f"<cite>{escape(label)}</cite>"
        )
        boxes: list[str] = []
        self._write(text, Inline(self._roll_html), boxes)
        self._close(boxes, 0)
        self._pieces.append("</div>\n")

    def _close(self, boxes: list[str], depth: int) -> None:
        while len(boxes) > depth:
            self._pieces.append(_BOXES[boxes.pop()][2] + "\n")

    def _write(self, text: str, inline: Inline, boxes: list[str]) -> None:
        position = 0
        for tag in _BOX.finditer(text):
            name = tag["name"].lower()
            if tag["slash"] and name not in boxes:
                continue
            if not tag["slash"] and len(boxes) == MAX_DEPTH:
                self.is_too_deep = True
                break
            self._write_prose(text[position : tag.start()], inline)
            position = tag.end()
            if tag["slash"]:
                self._close(boxes, len(boxes) - 1 - boxes[::-1].index(name))
                continue
            opening, heading, _closing = _BOXES[name]
            title = (
                (tag["title"] or "").strip(" \"'") or name == "spoiler" and "Spoiler"
            )
            self._pieces += [opening, heading.format(escape(title)) if title else ""]
            boxes.append(name)
        self._write_prose(text[position:], inline)

    def _write_prose(self, text: str, inline: Inline) -> None:
        if not text.strip():
            return
        tokens = PARSER.parse(text)
        for token in tokens:
            self.is_too_deep |= token.level > MAX_DEPTH
            if token.type.startswith("heading"):
                # The page's own headings come first in its outline.
                token.tag = "h2" if token.tag == "h1" else "h3"
            if token.children:
                html = inline.html(token.children)
                token.children = [Token("html_inline", "", 0, content=html)]
        self._pieces.append(PARSER.renderer.render(tokens, PARSER.options, {}))


def render(text: str) -> str:
    """For a text that all its readers read whole. Raises ValidationError."""
    check_size(text)
    segments = split(text)
    if len(segments) > 1:
        raise ValidationError(_("Secret passages work only in a post that you write."))
    page = RenderedMarkup(segments, lambda notation: None)
    page.check()
    return page.html


def strip_element(element: str, html: str) -> str:
    """Of HTML that was made here, what is in no element of that name."""
    depth, pieces = 0, []
    for piece in re.split(f"(</?{element}>)", html):
        depth += (piece == f"<{element}>") - (piece == f"</{element}>")
        if not depth:
            pieces.append(piece)
    return "".join(pieces)


def extract_plain_text(html: str) -> str:
    """Of HTML that was made here, with a line for each paragraph."""
    text = unescape(_TAG.sub(lambda tag: "" if tag[1] is None else "\n", html))
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def extract_unspoiled_text(html: str) -> str:
    """Plain text has no way to keep a spoiler shut."""
    return extract_plain_text(
        strip_element("details", html).replace("</details>", "<p>[Spoiler]</p>")
    )
