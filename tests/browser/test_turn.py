"""From the home page to an answer with a roll, however the player gets about."""
import pytest

from tests.browser.steps import get_item, press, wait_until_live
from tests.browser.writing_steps import PHONE, create_scene, post_narration, shared_site

ANSWER = "Salto [[1d20+3]]"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    yield from shared_site(tmp_path_factory)


@pytest.fixture
def scene(site):
    return create_scene(site)


def get_todo_selector(scene):
    return f'#followed a[href="{scene}unread/"]'


def check_answered(page, scene):
    assert "1d20+3 = " in get_item(page, "Salto").first.inner_text()
    page.wait_for_selector("#items > .rolled")
    page.goto("/")
    assert page.locator(get_todo_selector(scene)).count() == 0


def move_focus_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("s => document.activeElement.matches(s)", selector):
            return
    pytest.fail(f"Tab does not reach {selector}")


def test_on_a_phone_as_the_turn_arrives(site, open_page, scene):
    page = open_page("demo-iria", viewport=PHONE, has_touch=True, is_mobile=True)
    page.wait_for_selector("#followed[data-live=on]")
    post_narration(site, scene, "¿Qué hacéis?")
    page.tap(get_todo_selector(scene))
    wait_until_live(page)
    assert "¿Qué hacéis?" in page.inner_text("#items > :target")
    page.fill("#text", ANSWER)
    page.wait_for_selector("#live-preview .inline-roll")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.tap("#send")
    check_answered(page, scene)


def test_by_keyboard_alone(site, open_page, scene):
    post_narration(site, scene, "¿Qué hacéis?")
    page = open_page("demo-iria")
    keys = page.keyboard
    move_focus_to(page, get_todo_selector(scene))
    keys.press("Enter")
    wait_until_live(page)
    move_focus_to(page, "a.quote")
    keys.press("Enter")
    page.wait_for_selector("#text:focus")
    keys.type("Salto ")
    keys.press("Shift+Tab")
    for _ in range(2):
        keys.press("ArrowLeft")
    keys.press("Enter")
    keys.type("1d20+3")
    move_focus_to(page, "#send")
    keys.press("Enter")
    check_answered(page, scene)


def test_without_javascript(site, open_page, scene):
    post_narration(site, scene, "¿Qué hacéis?")
    page = open_page("demo-iria", java_script_enabled=False, viewport=PHONE)
    page.click(get_todo_selector(scene))
    press(page, "Citar")
    page.fill("#text", page.input_value("#text") + ANSWER)
    press(page, "Vista previa")
    assert "1d20+3 = ?" in page.inner_text(".preview")
    post_narration(site, scene, "El suelo cede")
    page.click("#send")
    assert "El suelo cede" in page.inner_text("#composer-status")
    page.click("#send")
    assert "¿Qué hacéis?" in get_item(page, "Salto").locator("blockquote").inner_text()
    assert page.input_value("#text") == ""
    check_answered(page, scene)
