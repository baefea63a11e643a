import re
from html.parser import HTMLParser

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from games.markup.inline import PICTURE
from games.markup.post_source import PostSource
from games.markup.render import MAX_LINES, MAX_MARKS, render

LINK = '<a href="{0}" rel="nofollow ugc">{0}</a>'


@pytest.mark.parametrize(
    "text, html",
    [
        ("- Hola\n- Adiós", "<p>- Hola<br>\n- Adiós</p>"),
        ("Dijo:\n—Ven —y fui.", "<p>Dijo:<br>\n—Ven —y fui.</p>"),
        ("Silencio\n-", "<p>Silencio<br>\n-</p>"),
        ("+ 2 al ataque", "<p>+ 2 al ataque</p>"),
        ("    Sangría de novela", "<p>Sangría de novela</p>"),
        ("[Ruan]: hola", "<p>[Ruan]: hola</p>"),
        ("&copy; <b>", "<p>&amp;copy; &lt;b&gt;</p>"),
        ("*a* **b** ~~c~~", "<p><em>a</em> <strong>b</strong> <s>c</s></p>"),
        ("* uno\n* dos", "<ul>\n<li>uno</li>\n<li>dos</li>\n</ul>"),
        (
            "> cita\nrespuesta",
            "<blockquote>\n<p>cita</p>\n</blockquote>\n<p>respuesta</p>",
        ),
        ("2*3*4 y *5*", "<p>2*3*4 y <em>5</em></p>"),
        ("# Título", "<h2>Título</h2>"),
        (
            "Mira https://a.example/b_c.",
            f"<p>Mira {LINK.format('https://a.example/b_c')}.</p>",
        ),
        ("<https://a.example>", f"<p>{LINK.format('https://a.example')}</p>"),
        ("[x](javascript:alert(1))", "<p>[x](javascript:alert(1))</p>"),
    ],
)
def test_text_reads_as_it_was_typed(text, html):
    assert render(text).strip() == html


@pytest.mark.parametrize(
    "text, message",
    [
        ("a\n" * (MAX_LINES + 1), "lines"),
        ("*" * (MAX_MARKS + 1), "formatting marks"),
        (">" * 30 + " perdido", "nested too deeply"),
        ("1. " * 30 + "perdido", "nested too deeply"),
    ],
    ids=["lines", "marks", "quotes", "lists"],
)
def test_past_a_limit_the_text_is_refused_rather_than_cut(text, message):
    with pytest.raises(ValidationError, match=message):
        render(text)


class Checker(HTMLParser):
    EMPTY = {"br", "hr", "img"}
    TAGS = EMPTY.union(
        "p em strong u s span code a blockquote cite ul ol li h2 h3".split(),
        "details summary div".split(),
    )
    ATTRIBUTES = {
        "href": r"(?i)(https?://|mailto:|/|#).*|",
        "rel": "nofollow ugc",
        "start": r"\d+",
        "class": r"ooc|passage|inline-roll|ink(-[a-z]+)?",
        "src": PICTURE.pattern,
        "loading": "lazy",
        "alt": ".*",
        "data-names": ".*",
    }

    def __init__(self, html):
        super().__init__()
        self.open, self.text = [], ""
        self.feed(html)
        self.close()
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        assert tag in self.TAGS
        for name, value in attributes:
            assert re.fullmatch(self.ATTRIBUTES[name], value, re.DOTALL)
        if tag not in self.EMPTY:
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


MARKDOWN = "* ** _ ~~ ` ``` [ ] ( ) ]( ![ < > \" ' & \\ # - 1. :".split()
BBCODE = [
    *(
        f"[{s}{tag}]"
        for s in ("", "/")
        for tag in "b I url img quote spoiler ooc".split()
    ),
    *"[url= [color= [/color] [quote= [url=https://a.b] [[ ]] [[1d6]]".split(),
]
HOSTILE = [
    "javascript:x",
    "https://a.b",
    '" hx-get="x',
    "<script>",
    '<div class="roll">',
    "<img src=x hx-get=y>",
    "</div>",
    f"![\" onload=\"x](/pictures/{'a' * 16}.webp)",
]
PIECES = [*MARKDOWN, *BBCODE, *HOSTILE, " ", "\n", "\n\n", "\t", "a"]


def generate_texts(size):
    pieces = st.sampled_from(PIECES) | st.text(max_size=3)
    return st.lists(pieces, max_size=size).map("".join)


@given(generate_texts(25))
def test_no_text_yields_unsafe_or_unbalanced_html_or_swallows_what_follows(text):
    try:
        html = render(f"{text}\n\nFIN")
    except ValidationError as refusal:
        assert "nested" in refusal.message
    else:
        assert "FIN" in Checker(html).text


@given(
    around=st.tuples(generate_texts(8), generate_texts(8)),
    inside=st.tuples(generate_texts(5), generate_texts(5)),
    opening=st.sampled_from(["[secreto=R]", "[NOTE]", "[secrto=R]", "[secreto R]"]),
    closing=st.sampled_from(["[/secreto]", "[/Private]", "[/secreto", ""]),
)
def test_no_markup_shows_an_outsider_anything_of_a_passage(
    around, inside, opening, closing
):
    def post(secret):
        # After a space, since a backslash asks for a plain bracket.
        return PostSource(f"{around[0]} {opening}{secret} {closing}{around[1]}")

    post_source = post("CASIOPEA".join(inside))
    try:
        post_source.validate()
    except ValidationError:
        return
    outsiders, insiders = (post_source.html(seen)[0] for seen in ({}, {1: '"><R'}))
    assert "CASIOPEA" not in outsiders and "CASIOPEA" in insiders
    assert outsiders == post("otra cosa").html({})[0]
    for html in (outsiders, insiders):
        Checker(html)
