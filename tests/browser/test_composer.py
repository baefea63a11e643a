from io import BytesIO

import pytest
from PIL import Image

from tests.browser.steps import get_item, press, watch
from tests.browser.writing_steps import (
    create_scene,
    post_narration,
    shared_site,
    wait_for_text,
)

GOOGLE_DOCS = """<b style="font-weight:normal"><p><span style="font-weight:700">Alto
</span><span style="font-style:italic">ahí</span></p><p>Mira el
<a href="https://a.example/m"><span>mapa</span></a></p></b>"""
WORD = """<html><head><style>p { margin: 0 }</style></head><body><!--StartFragment-->
<p class=MsoNormal><b style='mso-bidi-font-weight:normal'>Alto </b><i>ahí</i><o:p></o:p>
</p><p class=MsoNormal>Mira el <a href="https://a.example/m">mapa</a></p></body>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    yield from shared_site(tmp_path_factory)


@pytest.fixture
def scene(site):
    return create_scene(site)


@pytest.fixture
def page(open_page, scene):
    page = open_page("demo-iria")
    watch(page, scene)
    return page


def transfer(page, event, types=(), file=None):
    page.focus("#text")
    page.eval_on_selector(
        "#text",
        """(area, [name, types, bytes]) => {
          const data = new DataTransfer();
          for (const type in types) data.setData(type, types[type]);
          if (bytes) data.items.add(new File([new Uint8Array(bytes)], "foto.png"));
          area.dispatchEvent(name === "paste"
            ? new ClipboardEvent(name, { clipboardData: data, cancelable: true })
            : new DragEvent(name, { dataTransfer: data, cancelable: true }));
        }""",
        [event, dict(types), file and list(file)],
    )


def build_png():
    output = BytesIO()
    Image.new("RGB", (30, 20)).save(output, "PNG")
    return output.getvalue()


def test_buttons_and_shortcuts_wrap_the_selection_and_the_preview_follows(page):
    keys = page.keyboard
    page.fill("#text", "Alto ")
    keys.press("Control+a")
    keys.press("Control+b")
    assert page.input_value("#text") == "**Alto** "
    keys.press("Control+z")
    assert page.input_value("#text") == "Alto "
    keys.press("Control+End")
    keys.press("Control+i")
    keys.type("ahí")
    keys.press("Control+End")
    press(page, "Secreto")
    keys.type("sexta")
    keys.press("ArrowRight")
    keys.type("Miento")
    assert page.input_value("#text") == "Alto *ahí*[secreto=sexta]Miento[/secreto]"
    assert "Solo para: Sexta" in page.inner_text("#live-preview .passage")

    keys.press("Control+Enter")
    get_item(page, "Miento").locator("text=Editar").click()
    page.wait_for_selector("#toolbar")
    page.fill("[name=text]", "mapa")
    keys.press("Control+a")
    keys.press("Control+k")
    keys.type("a.example")
    assert page.input_value("[name=text]") == "[mapa](https://a.example)"


def test_a_paste_keeps_bold_italics_and_links(page):
    for html in (GOOGLE_DOCS, WORD):
        page.fill("#text", "")
        transfer(page, "paste", {"text/html": html, "text/plain": "Alto"}, build_png())
        assert page.input_value("#text") == (
            "[b]Alto[/b] [i]ahí[/i]\n\nMira el [url=https://a.example/m]mapa[/url]"
        )


def test_pictures_come_by_paste_drop_or_button_and_a_broken_one_is_refused(page):
    page.fill("#text", "Mirad")
    transfer(page, "drop", file=b"roto")
    assert "JPEG" in page.inner_text("#picture-error")
    assert page.input_value("#text") == "Mirad"
    for count, event in enumerate(("paste", "drop")):
        transfer(page, event, file=build_png())
        page.locator("#live-preview img").nth(count).wait_for()
    with page.expect_file_chooser() as chooser:
        press(page, "Imagen")
    chooser.value.set_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": build_png()}
    )
    page.locator("#live-preview img").nth(2).wait_for()
    page.click("#send")
    pictures = get_item(page, "Mirad").locator(".words img")
    assert pictures.last.evaluate("img => img.decode().then(() => img.width)") == 30
    assert pictures.count() == 3 and page.locator("#picture-error").count() == 0


def test_a_selection_is_quoted_and_a_secret_in_it_stays_one(site, page, scene):
    post_narration(site, scene, "Uno [secreto=Iria]Dos[/secreto] Tres")
    post = get_item(page, "Tres")
    post.locator("text=Tres").click(click_count=3)
    post.locator("a.quote").click()
    wait_for_text(page, "[quote=Narrador]Tres[/quote]\n")

    page.fill("#text", "")
    post.locator(".passage").select_text()
    post.locator("a.quote").click()
    wait_for_text(
        page, "[quote=Narrador][secreto=Iria Valdemar]Dos[/secreto][/quote]\n"
    )


def test_quoting_a_whisper_starts_one_and_never_widens_one(site, page, scene):
    box = page.locator("label:has-text('Sexta') [name=recipients]")
    iria = page.input_value("[name=voice]")
    both = [iria, box.get_attribute("value")]
    post_narration(site, scene, "A las dos", audience="chosen", recipients=both)
    get_item(page, "A las dos").locator("a.quote").click()
    wait_for_text(page, "[quote=Narrador]A las dos[/quote]\n")
    assert page.is_checked("[value=chosen]") and box.is_checked()

    page.check("[name=audience][value=gm]")
    page.fill("#text", "La traiciono")
    get_item(page, "A las dos").locator("a.quote").click()
    wait_for_text(page, "La traiciono\n\n[quote=Narrador]A las dos[/quote]\n")
    assert page.is_checked("[name=audience][value=gm]")
