"""For modules whose tests share one server, and take a new scene each."""
import re

from playwright.sync_api import expect

from tests.live_site import LiveSite

PHONE = {"width": 390, "height": 800}


def shared_site(tmp_path_factory):
    site = LiveSite(tmp_path_factory.mktemp("site"))
    try:
        site.add_demo().start()
        site.gm = site.visitor("demo-dj")
        yield site
    finally:
        site.stop()
    assert site.read_errors() == ""


def create_scene(site):
    page = site.gm.submit(
        f"{site.campaign}scenes/new/", title="La esclusa", audience="everyone"
    )
    return re.search(r'data-updates="(\S+)updates/"', page)[1]


def post_narration(site, scene, text, **fields):
    form = {"voice": "gm", "audience": "everyone", "text": text} | fields
    site.gm.submit(scene, action=f"{scene}post/", **form)


def wait_until_saved(page):
    page.wait_for_selector("#draft-status >> text=Borrador guardado")


def wait_for_text(page, text):
    expect(page.locator("#text")).to_have_value(text, timeout=20_000)
