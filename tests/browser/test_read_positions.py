"""Posts count as read once they have been on screen, and not before."""
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press, watch
from tests.browser.writing_steps import PHONE, create_scene, post_narration, shared_site

POST_COUNT = 30
site = pytest.fixture(scope="module")(shared_site)


@pytest.fixture
def scene(site):
    scene = create_scene(site)
    for number in range(POST_COUNT):
        post_narration(
            site, scene, f"Mensaje {number}. " + "Llueve. " * 40, expects_nobody="on"
        )
    return scene


def get_first_unread_number(site, scene):
    """None if all has been read."""
    reader = site.visitor("demo-iria")
    page, match = reader.get(f"{scene}unread/"), re.search(
        r"#(i-\w+)", reader.last_path
    )
    return match and int(re.search(rf'(?s)id="{match[1]}".*?Mensaje (\d+)', page)[1])


def scroll_to_bottom(page):
    while page.evaluate("scrollY + innerHeight < document.body.scrollHeight - 5"):
        page.evaluate(
            "scrollBy(0, innerHeight * 0.8); new Promise(requestAnimationFrame)"
        )


def test_only_the_posts_on_screen_are_read(site, scene, open_page):
    page = open_page("demo-iria", viewport=PHONE)
    with page.expect_response("**/seen/"):
        watch(page, f"{scene}#end")
        page.evaluate("scrollBy(0, -600)")
    assert get_first_unread_number(site, scene) == 0

    with page.expect_response("**/seen/"):
        press(page, "Ir al primero sin leer")
    assert 1 <= get_first_unread_number(site, scene) <= 3
    scroll_to_bottom(page)
    last_position = page.get_attribute("#items > :last-child", "data-position")
    expect(page.locator("#scene")).to_have_attribute("data-bookmark", last_position)
    assert get_first_unread_number(site, scene) == 25


def test_marking_as_read_and_as_unread(site, scene, open_page):
    page = open_page("demo-iria", viewport=PHONE)
    watch(page, scene)
    with page.expect_response("**/read/"):
        press(page, "Marcar como leído")
    assert get_first_unread_number(site, scene) is None
    watch(page, f"{scene}?from=0")
    page.click('article:has-text("Mensaje 7.") .mark-unread')
    page.wait_for_url(f"{site.url}/")
    assert get_first_unread_number(site, scene) == 7


def test_without_javascript_a_page_is_read_if_it_has_the_first_unread(
    site, scene, open_page
):
    page = open_page("demo-iria", java_script_enabled=False)
    for path, expected in [(scene, 0), (f"{scene}unread/", 25)]:
        with page.expect_response("**/seen/*"):
            page.goto(path)
        assert get_first_unread_number(site, scene) == expected
