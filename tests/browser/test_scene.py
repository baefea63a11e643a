import pytest

from tests.browser.steps import get_item, matches_fresh_page, press, roll, watch, write


@pytest.fixture
def site(site):
    return site.add_demo(posts=30).start()


def get_top(locator):
    return round(locator.bounding_box()["y"])


def test_news_moves_neither_a_writer_nor_a_reader(site, open_page):
    gm, writer, reader = open_page("demo-dj"), open_page("demo-iria"), open_page()
    for page in (gm, writer, reader):
        watch(page, site.scene)
        page.evaluate("document.fonts.ready")
    doomed = reader.locator("#items > .post").nth(4).get_attribute("id")
    reading = reader.locator(
        "#" + reader.locator("#items > .post").nth(9).get_attribute("id")
    )
    reading.evaluate("post => post.scrollIntoView()")
    writer.type("#text", "Estaba ")
    places = get_top(reading), get_top(writer.locator("#text"))

    write(gm, "Novedad")
    gm.click(f"#{doomed} >> text=Borrar")
    for page in (writer, reader):
        page.wait_for_selector(f"#{doomed}", state="detached")
        get_item(page, "Novedad").wait_for()
    writer.keyboard.type("escribiendo")
    assert writer.input_value("#text") == "Estaba escribiendo"
    assert (get_top(reading), get_top(writer.locator("#text"))) == pytest.approx(
        places, abs=2
    )
    assert reader.is_visible("#arrived")

    gm.click(f"#{doomed} >> text=Restaurar")
    reader.wait_for_selector(f"#{doomed}")


def test_a_tab_that_missed_its_frames_catches_up_when_it_wakes(site, open_page):
    gm, sleeper = open_page("demo-dj"), open_page()
    sleeper.add_init_script(
        "Object.defineProperty(WebSocket.prototype, 'onmessage', { set() {} })"
    )
    watch(gm, site.scene)
    with sleeper.expect_response("**/updates/*"):
        watch(sleeper, site.scene)
    write(gm, "Mientras dormías")
    assert get_item(sleeper, "Mientras dormías").count() == 0
    sleeper.evaluate("dispatchEvent(new Event('focus'))")
    get_item(sleeper, "Mientras dormías").wait_for()


def test_an_older_page_stays_as_it_is(site, open_page):
    player = open_page("demo-iria")
    # Or the later posts would be unseen, and hold hers up.
    player.goto(site.scene)
    watch(player, f"{site.scene}?from=0")
    reader = open_page()
    watch(reader, f"{site.scene}?from=0")
    write(player, "Al final")
    assert reader.locator("#items > article").count() == 25
    assert matches_fresh_page(player)


def test_double_clicks_make_one_roll_and_one_post(site, open_page):
    page = open_page("demo-iria")
    watch(page, site.scene)
    press(page, "Dados")
    page.fill("#reason", "Doble clic")
    page.dblclick("#roll", delay=60)
    page.fill("#text", "Otro doble clic")
    page.dblclick("#send", delay=60)
    get_item(page, "Otro doble clic").wait_for()
    page.reload()
    assert get_item(page, "doble clic").count() == 2


def test_a_refusal_is_shown_and_keeps_the_text(site, open_page):
    page = open_page("demo-iria")
    watch(page, site.scene)
    page.fill("#text", "- Mi *turno*")
    roll(page, "Mal escrita", "2d20k1")
    assert "«k» es ambiguo" in page.inner_text("#composer-status .error")
    assert "- Mi <em>turno</em>" in page.inner_html(".preview")
    page.context.clear_cookies()
    page.click("#send")
    page.wait_for_selector("#composer-status >> text=Vuelve a entrar")
    assert page.input_value("#text") == "- Mi *turno*"


def test_a_turn_by_keyboard_without_javascript_on_a_phone(site, open_page):
    phone = {"width": 390, "height": 800}
    page = open_page("demo-iria", java_script_enabled=False, viewport=phone)
    page.goto(site.scene)
    page.type("#text", "Salto")
    page.press("#dice-fields summary", "Enter")
    page.type("#reason", "Saltar el foso")
    with page.expect_navigation():
        page.press("#roll", "Enter")
    assert "Saltar el foso" in page.inner_text("#composer-status .roll")
    with page.expect_navigation():
        page.press("#send", "Enter")
    assert page.inner_text("#items > :last-child .prose") == "Salto"


def test_no_page_scrolls_sideways_on_a_phone(site, open_page):
    page = open_page("demo-dj", viewport={"width": 360, "height": 700})
    watch(page, site.scene)
    write(page, "a" * 300)
    roll(page, "b" * 200, "100d100")
    tabs = [site.campaign + tab for tab in ("", "dice/", "members/", "settings/")]
    for path in ["/", "/board/", "/accounts/", site.scene, *tabs]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_a_writer_learns_that_the_cast_changed_and_keeps_the_draft(site, open_page):
    gm, player = open_page("demo-dj"), open_page("demo-iria")
    watch(player, site.scene)
    player.fill("#text", "A medias")
    gm.goto(f"{site.scene}cast/")
    gm.check("[value=chosen]")
    gm.check("label:has-text('Iria') input")
    press(gm, "Guardar")
    with player.expect_navigation():
        press(player, "Actualizar la página")
    assert "Solo para: Iria" in player.inner_text(".scene-facts")
    assert player.input_value("#text") == "A medias"
