"""Long text outside the composer survives a lost connection and a closed tab."""
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import get_item, press, watch, write
from tests.browser.writing_steps import PHONE, create_scene, shared_site
from tests.games.routes import build_picture

site = pytest.fixture(scope="module")(shared_site)


def open_editor(site, page):
    scene = create_scene(site)
    watch(page, scene)
    write(page, "Abro la puerta")
    press(page, "Editar")
    page.wait_for_selector(".form-draft", state="attached")
    return scene


def wait_until_saved(page):
    page.wait_for_selector(".form-draft >> text=Borrador guardado")


def test_an_edit_saved_offline_stays_and_is_saved_later(site, open_page):
    page = open_page("demo-iria", viewport=PHONE)
    open_editor(site, page)
    edit_url = page.url
    page.context.set_offline(True)
    page.fill("[name=text]", "Cierro la puerta")
    press(page, "Guardar")
    page.wait_for_selector(".form-draft .error")
    page.close()

    page.context.set_offline(False)
    page = page.context.new_page()
    page.goto(edit_url)
    expect(page.locator("[name=text]")).to_have_value("Cierro la puerta")
    page.dblclick("button.primary")
    get_item(page, "Cierro la puerta").wait_for()
    with page.expect_response("**/drafts/*") as answer:
        page.goto(edit_url)
    assert answer.value.json() == {"values": ""}


def test_an_edits_draft_reaches_another_device_with_its_audience(site, open_page):
    phone, laptop = open_page("demo-iria", viewport=PHONE), open_page("demo-iria")
    open_editor(site, phone)
    phone.check("[name=audience][value=gm]")
    phone.fill("[name=text]", "Robo la llave")
    wait_until_saved(phone)
    laptop.goto(phone.url)
    expect(laptop.locator("[name=text]")).to_have_value("Robo la llave")
    assert laptop.is_checked("[name=audience][value=gm]")
    with laptop.expect_navigation():
        press(laptop, "Desechar")
    expect(laptop.locator("[name=text]")).to_have_value("Abro la puerta")


def test_leaving_with_changes_warns_and_the_edit_page_takes_pictures(site, open_page):
    page = open_page("demo-iria")
    open_editor(site, page)
    with page.expect_file_chooser() as chooser:
        page.click("#add-picture")
    chooser.value.set_files(
        {"name": "a.webp", "mimeType": "image/webp", "buffer": build_picture().read()}
    )
    expect(page.locator("[name=text]")).to_have_value(re.compile(r"!\[\]\(/pictures/"))
    dialog_types = []
    page.on(
        "dialog", lambda dialog: dialog_types.append(dialog.type) or dialog.accept()
    )
    press(page, "Cancelar")
    assert dialog_types == ["beforeunload"]


def test_a_handout_has_a_draft_too(site, open_page):
    page = open_page("demo-dj")
    page.goto(f"{site.campaign}handouts/new/")
    page.wait_for_selector(".form-draft", state="attached")
    page.fill("[name=title]", "Carta")
    page.fill("[name=text]", "Querida capitana")
    wait_until_saved(page)
    page.reload()
    expect(page.locator("[name=text]")).to_have_value("Querida capitana")
    assert page.input_value("[name=title]") == "Carta"


def test_text_typed_offline_and_published_elsewhere_does_not_return(site, open_page):
    scene, text = create_scene(site), "Abro la puerta con cuidado"
    phone, laptop = open_page("demo-iria", viewport=PHONE), open_page("demo-iria")
    watch(phone, scene)
    phone.context.set_offline(True)
    phone.fill("#text", text)
    phone.close()
    watch(laptop, scene)
    write(laptop, f"{text} y entro.")

    phone.context.set_offline(False)
    phone = phone.context.new_page()
    with phone.expect_response("**/draft/"):
        phone.goto(scene)
    phone.wait_for_function(
        "() => !Object.keys(localStorage).some((key) => key.startsWith('draft:'))"
    )
    laptop.reload()
    assert laptop.input_value("#text") == "" and not laptop.locator(".draft").count()
