import pytest

from games.markup.render import render

LINK = '<a href="https://a.example" rel="nofollow ugc">{}</a>'


@pytest.mark.parametrize(
    "text, html",
    [
        ("[b]a[/b] [I]b[/i]", "<strong>a</strong> <em>b</em>"),
        ("[u]a[/U] [S]b[/S]", "<u>a</u> <s>b</s>"),
        ("[b]a *b*[/b]", "<strong>a <em>b</em></strong>"),
        ("[b]a[i]b[/b]c[/i]", "<strong>a<em>b</em></strong><em>c</em>"),
        ("[b]sin cerrar", "<strong>sin cerrar</strong>"),
        ("sin abrir[/b]", "sin abrir[/b]"),
        ("[b](en voz baja)[/b]", "<strong>(en voz baja)</strong>"),
        (r"\[b]tal cual", "[b]tal cual"),
        ("[size=9]a[/size]", "[size=9]a[/size]"),
        ("[URL]https://a.example[/URL]", LINK.format("https://a.example")),
        ('[url="https://a.example"]mapa[/url]', LINK.format("mapa")),
        ("[url=javascript:x]a[/url]", "[url=javascript:x]a[/url]"),
        ("[img]https://a.example[/img]", LINK.format("https://a.example")),
        ("![mapa](https://a.example)", LINK.format("mapa")),
    ],
)
def test_a_tag_within_a_line(text, html):
    assert render(text).strip() == f"<p>{html}</p>"


@pytest.mark.parametrize(
    "colour, ink",
    [
        ("red", "ink-red"),
        ("ROJO", "ink-red"),
        ("#00f", "ink-blue"),
        ("00ff00", "ink-green"),
        ("white", "ink-grey"),
        ("red;position:fixed", "ink"),
    ],
)
def test_a_colour_becomes_one_that_reads_in_both_themes(colour, ink):
    assert f'<span class="{ink}">a</span>' in render(f"[color={colour}]a[/color]")


@pytest.mark.parametrize(
    "text, html",
    [
        ("[QUOTE=R]a[/quote]", "<blockquote><cite>R</cite><p>a</p></blockquote>"),
        (
            "[spoiler]a[/spoiler]",
            "<details><summary>Spoiler</summary><p>a</p></details>",
        ),
        ("[spoiler=<b>]a", "<details><summary>&lt;b&gt;</summary><p>a</p></details>"),
        (
            "[quote][ooc]a[/quote]b",
            '<blockquote><div class="ooc"><p>a</p></div></blockquote><p>b</p>',
        ),
        ("[b]a\n\nb[/b]", "<p><strong>a</strong></p><p><strong>b</strong></p>"),
    ],
)
def test_a_tag_around_paragraphs(text, html):
    assert render(text).replace("\n", "") == html
