"""No failure costs a word."""
import pytest

from tests.browser.steps import get_item, watch
from tests.browser.writing_steps import (
    create_scene,
    post_narration,
    shared_site,
    wait_for_text,
    wait_until_saved,
)

TEXT = "Abro la *esclusa*.\n\n—¿Hay alguien?"
UNSAVED = "#draft-status >> text=navegador"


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


def publish(page):
    # The page takes two presses in quick succession for a double click.
    page.dispatch_event("#composer", "input")
    page.click("#send")


def get_error_text(page):
    publish(page)
    return page.inner_text("#composer-status .error")


def test_a_lost_connection(page):
    page.context.set_offline(True)
    page.fill("#text", TEXT)
    page.wait_for_selector(UNSAVED)
    assert "no ha respondido" in get_error_text(page)
    page.context.set_offline(False)
    wait_until_saved(page)
    publish(page)
    get_item(page, "¿Hay alguien?").wait_for()
    page.reload()
    assert page.input_value("#text") == ""


def test_a_tab_closed_with_no_connection(page, scene):
    context = page.context
    context.set_offline(True)
    page.fill("#text", TEXT)
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(scene)
    wait_for_text(page, TEXT)


def test_a_lost_answer_does_not_post_twice(page):
    page.evaluate(
        """() => {
          const lose = ({ detail }) => Object.defineProperty(
            detail.xhr, "responseText", { value: "Bad gateway" });
          addEventListener("htmx:beforeOnLoad", lose, { once: true });
        }"""
    )
    page.fill("#text", TEXT)
    assert "no ha respondido" in get_error_text(page)
    publish(page)
    wait_for_text(page, "")
    page.reload()
    assert get_item(page, "¿Hay alguien?").count() == 1


def test_an_expired_login(site, page):
    page.context.clear_cookies()
    page.fill("#text", TEXT)
    publish(page)
    with page.expect_popup() as popup:
        page.click("#composer-status .error a")
    popup.value.fill("[name=username]", "demo-iria")
    popup.value.fill("[name=password]", site.passwords["demo-iria"])
    popup.value.click("main button")
    popup.value.wait_for_selector(".account")
    publish(page)
    get_item(page, "¿Hay alguien?").wait_for()


def test_a_second_tab(page, scene):
    second = page.context.new_page()
    watch(second, scene)
    for tab, text in [(page, TEXT), (second, "Otra idea")]:
        tab.fill("#text", text)
        wait_until_saved(tab)
    publish(second)
    get_item(page, "Otra idea").wait_for()
    assert page.input_value("#text") == TEXT
    second.reload()
    assert second.input_value("#text") == TEXT


def test_another_device(page, scene, open_page):
    page.check("[name=audience][value=chosen]")
    page.check("label:has-text('Sexta') [name=recipients]")
    page.fill("#text", TEXT)
    wait_until_saved(page)
    phone = open_page("demo-iria")
    watch(phone, scene)
    assert phone.input_value("#text") == TEXT
    phone.fill("#text", f"{TEXT} Nadie.")
    publish(phone)
    assert "Solo para: Sexta" in get_item(phone, "Nadie.").inner_text()
    page.reload()
    assert page.input_value("#text") == "" and page.locator(".draft").count() == 0


def test_a_closed_scene(site, page, scene):
    site.gm.submit(f"{scene}edit/", title="La esclusa", is_closed="on")
    page.fill("#text", TEXT)
    assert "cerrado" in get_error_text(page)
    wait_until_saved(page)
    page.reload()
    assert page.input_value(".draft textarea") == TEXT


def test_a_scene_that_closed_while_the_connection_was_down(site, page, scene):
    context = page.context
    context.set_offline(True)
    page.fill("#text", TEXT)
    page.close()
    site.gm.submit(f"{scene}edit/", title="La esclusa", is_closed="on")
    context.set_offline(False)
    page = context.new_page()
    page.goto(scene)
    page.wait_for_selector(".draft >> text=¿Hay alguien?")


def test_a_validation_error(page):
    text = f"{TEXT} [secreto=Nadie]Miento[/secreto]"
    page.fill("#text", text)
    assert "«Nadie»" in get_error_text(page)
    wait_until_saved(page)
    page.reload()
    assert page.input_value("#text") == text
    with page.expect_navigation():
        page.click("#draft-status button")
    assert page.input_value("#text") == ""


def test_a_post_that_arrived_unseen_is_shown_first(site, open_page, scene):
    page = open_page("demo-iria")
    page.add_init_script("WebSocket = class {}")
    page.goto(scene)
    page.fill("#text", TEXT)
    post_narration(site, scene, "La esclusa estalla")
    publish(page)
    page.wait_for_selector("#composer-status >> text=La esclusa estalla")
    publish(page)
    get_item(page, "¿Hay alguien?").wait_for()


def test_a_post_seen_arriving_holds_nothing_up(site, page, scene):
    page.fill("#text", TEXT)
    with page.expect_response("**/seen/"):
        post_narration(site, scene, "La esclusa estalla")
    publish(page)
    get_item(page, "¿Hay alguien?").wait_for()


def test_words_that_go_with_a_request_for_a_roll_leave_no_draft(open_page, scene):
    gm = open_page("demo-dj")
    watch(gm, scene)
    gm.fill("#text", TEXT)
    gm.click("[formaction$='/call/']")
    gm.wait_for_selector("[name=is_call]", state="attached")
    assert gm.input_value("[name=text]") == TEXT
    assert gm.evaluate("Object.keys(localStorage)") == []
