"""A paragraph's HTML. It is balanced however its tags were typed."""
import re
from html import escape
from typing import Callable, NamedTuple, Sequence

from markdown_it.token import Token

from games.markup.colours import get_colour_class
from games.markup.parser import MAX_DEPTH, PARSER, is_safe_link

PICTURE = re.compile(r"/pictures/([a-z2-7]{16})\.webp")

# The last character is not one that closes the sentence around the address.
_BARE_ADDRESS = re.compile(r"""(\bhttps?://\w[^\s<>]*(?<![.,;:!?)\]»”"']))""")
_ELEMENTS = {"b": "strong", "i": "em", "u": "u", "s": "s"}


class Style(NamedTuple):
    # What closes it: a BBCode tag's name, or a Markdown element's after a dash.
    key: str
    element: str
    attributes: str = ""


def _link(key: str, address: str) -> Style:
    return Style(key, "a", f' href="{escape(address)}" rel="nofollow ugc"')


def _parse_web_url(typed: str) -> str | None:
    address = typed.strip(" \"'")
    address = f"https://{address}" if address.startswith("www.") else address
    return PARSER.normalizeLink(address) if is_safe_link(address) else None


class Inline:
    """A BBCode style lasts until its tag is closed, from one paragraph to the next."""

    def __init__(self, roll_html: Callable[[str], str | None]) -> None:
        self._roll_html = roll_html
        self.styles: list[Style] = []
        self._html: list[str] = []
        # How many of the styles are open in the HTML. Each opens when text needs it.
        self._written = 0

    def html(self, tokens: Sequence[Token]) -> str:
        self._html = []
        for token in tokens:
            if token.nesting > 0:
                key, href = f"-{token.tag}", token.attrs.get("href")
                self._open(
                    Style(key, token.tag) if href is None else _link(key, str(href))
                )
            elif token.nesting < 0:
                self._close(f"-{token.tag}")
            else:
                getattr(self, f"_{token.type}")(token)
        self._close_to_depth(0)
        return "".join(self._html)

    @property
    def _is_in_link(self) -> bool:
        return any(style.element == "a" for style in self.styles)

    def _write(self, html: str) -> None:
        for _key, element, attributes in self.styles[self._written :]:
            self._html.append(f"<{element}{attributes}>")
        self._written = len(self.styles)
        self._html.append(html)

    def _close_to_depth(self, depth: int) -> None:
        while self._written > depth:
            self._written -= 1
            self._html.append(f"</{self.styles[self._written].element}>")

    def _open(self, style: Style) -> bool:
        if len(self.styles) >= MAX_DEPTH or style.element == "a" and self._is_in_link:
            return False
        self.styles.append(style)
        return True

    def _close(self, key: str) -> bool:
        for depth in reversed(range(len(self.styles))):
            if self.styles[depth].key == key:
                self._close_to_depth(depth)
                del self.styles[depth]
                return True
        return False

    def _write_link(self, address: str, words: str) -> None:
        self._open(_link("bare", address))
        self._write(escape(words, quote=False))
        self._close("bare")

    def _text(self, token: Token) -> None:
        for index, piece in enumerate(_BARE_ADDRESS.split(token.content)):
            if index % 2:
                self._write_link(piece, piece)
            elif piece:
                self._write(escape(piece, quote=False))

    def _softbreak(self, token: Token) -> None:
        self._write("<br>\n")

    _hardbreak = _softbreak

    def _code_inline(self, token: Token) -> None:
        self._write(f"<code>{escape(token.content)}</code>")

    def _write_picture(self, address: str, words: str) -> None:
        """Nothing loads from another host, so a picture from one is a link."""
        if PICTURE.fullmatch(address):
            self._write(f'<img src="{address}" alt="{escape(words)}" loading="lazy">')
        else:
            self._write_link(address, words or address)

    def _image(self, token: Token) -> None:
        self._write_picture(str(token.attrs["src"]), token.content)

    def _address(self, token: Token) -> None:
        match = token.meta["match"]
        if not (address := _parse_web_url(match[2])):
            self._write(escape(match[0]))
        elif match[1].lower() == "img":
            self._write_picture(address, "")
        else:
            self._write_link(address, match[2])

    def _roll(self, token: Token) -> None:
        match = token.meta["match"]
        if html := self._roll_html(match[1]):
            # Outside every style: nothing typed can wrap a result, or strike it out.
            self._close_to_depth(0)
            self._html.append(html)
        else:
            self._write(escape(match[0]))

    def _style(self, token: Token) -> None:
        match = token.meta["match"]
        name, value = match["name"].lower(), match["value"] or ""
        if match["slash"]:
            is_understood = self._close(name)
        elif name == "url":
            address = _parse_web_url(value)
            is_understood = address is not None and self._open(_link(name, address))
        elif name == "color":
            ink = get_colour_class(value.strip(" \"'"))
            is_understood = self._open(Style(name, "span", f' class="{ink}"'))
        else:
            is_understood = self._open(Style(name, _ELEMENTS[name]))
        if not is_understood:
            self._write(escape(match[0]))
