"""In each system, a character is built and rolled from through the interface alone."""
import re

import pytest

from rules.systems import SYSTEMS
from tests.browser.steps import get_item, press, wait_until_live
from tests.table import PASSWORD

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def new_sheet(site, open_page):
    """A new site's first campaign, scene and character, with its sheet open to edit."""

    def new_sheet(system, **options):
        page = open_page(viewport=PHONE, **options)
        page.goto(re.search(r"http\S+/signup/\w+/", site.start().greeting)[0])
        page.fill("[name=username]", "directora")
        page.fill("[name=password]", PASSWORD)
        press(page, "Crear la cuenta")
        press(page, "Nueva campaña")
        page.fill("[name=title]", "Nebulosa")
        page.select_option("[name=system]", system)
        press(page, "Crear")
        campaign = page.url
        press(page, "Nueva escena")
        page.fill("[name=title]", "El puente")
        press(page, "Crear")
        scene = page.url
        page.goto(f"{campaign}characters/new/")
        page.fill("[name=name]", "Ruan")
        press(page, "Crear")
        page.goto(re.match(r".*/characters/\w+/", page.url)[0] + "sheet/edit/")
        return page, scene

    return new_sheet


def add_row(page, heading, **values):
    section = page.locator(f'section:has(> h2:text-is("{heading}"))')
    section.locator("summary").click()
    row = section.locator("[data-row]").last
    for key, value in values.items():
        control = row.locator(f'[id$=".{key}"]')
        if key in ("feat", "skill"):
            control.select_option(label=value)
        else:
            control.fill(value)


def wait_for_value(page, key, text):
    page.wait_for_selector(f'[id="derived.{key}"] .value:text-is("{text}")')


def get_top(page, name):
    return round(page.locator(f'[id="{name}"]').bounding_box()["y"])


def is_within_viewport(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def save(page):
    assert is_within_viewport(page)
    press(page, "Guardar")
    page.wait_for_selector("text=Editar la ficha")
    assert is_within_viewport(page)


def choose_roll(page, scene, key):
    page.goto(scene)
    wait_until_live(page)
    page.select_option("#voice", label="Ruan")
    page.check(f'[id="pick.{key}"]')
    page.wait_for_selector("#pick-options .options")


def roll(page, text):
    """The new card, its first total, and the dice behind that."""
    page.click("#check")
    card = get_item(page, text)
    card.wait_for()
    step = card.locator(".step").first
    dice = list(map(int, step.locator("span.die").all_inner_texts()))
    return card, int(step.locator(".total").inner_text()), dice


def test_hipernova(new_sheet):
    page, scene = new_sheet("hipernova")
    page.fill('[id="aptitudes.agility.value"]', "+4")
    page.wait_for_selector('[id="derived.aptitudes.agility"]:has-text("50")')
    save(page)

    choose_roll(page, scene, "aptitude:agility")
    page.fill('[id="option.modifiers"]', "+2, +1")
    page.wait_for_selector('#pick-odds [title="11/20"]')
    card, total, (die,) = roll(page, "Agilidad")
    assert total == die + 4 + 2
    card.locator("text=La regla").click()
    page.wait_for_selector("h2:target")


def test_nsd20(new_sheet):
    page, scene = new_sheet("nsd20")
    sheet = page.url.removesuffix("edit/")
    page.fill('[id="abilities.dexterity.score"]', "16")
    page.fill('[id="bonuses.attack.base"]', "2")
    page.fill('[id="bonuses.will.base"]', "2")
    page.fill('[id="abilities.wisdom.score"]', "12")
    page.fill('[id="points.left"]', "1")
    wait_for_value(page, "bonuses.will", "+3")
    wait_for_value(page, "defence", "13")
    assert get_top(page, "bonuses.will.base") == get_top(
        page, "bonuses.initiative.base"
    )
    add_row(page, "Dotes", feat="Competencia con armas", detail="pistolas")
    assert page.is_hidden('[id$=".second_skill"]')
    add_row(page, "Dotes", feat="Maestría en una habilidad", skill="Pilotar")
    wait_for_value(page, "skills.pilot", "+7")
    add_row(page, "Armas", name="Láser", type="Pistolas", damage="2d6", capacity="6")
    page.wait_for_selector('[id^="derived.weapons"]:has-text("+5")')
    save(page)

    choose_roll(page, scene, "weapon:laser")
    page.check('[id="option.action_point"]')
    _card, total, dice = roll(page, "Láser")
    assert (total, len(dice)) == (sum(dice) + 5, 2)
    page.goto(f"{sheet}edit/")
    assert page.input_value('[id="points.left"]') == "0"
    assert page.input_value('[id="weapons.laser.loaded"]') == "5"


def test_free_form(new_sheet):
    page, scene = new_sheet("freeform")
    add_row(page, "Números", name="Astucia", value="3")
    add_row(page, "Tiradas guardadas", name="Engatusar", notation="2d6+{astucia}")
    page.wait_for_selector('[id^="derived.rolls"]:has-text("2d6+3")')
    save(page)

    choose_roll(page, scene, "roll:engatusar")
    _card, total, dice = roll(page, "Astucia = 3")
    assert (total, len(dice)) == (sum(dice) + 3, 2)


def test_without_javascript(new_sheet):
    page, _scene = new_sheet("nsd20", java_script_enabled=False)
    page.fill('[id="abilities.dexterity.score"]', "16")
    add_row(page, "Equipo", name="Cuerda")
    press(page, "Recalcular")
    wait_for_value(page, "defence", "13")
    add_row(page, "Equipo", name="Linterna")
    press(page, "Guardar")
    assert page.locator(".entry strong").all_inner_texts() == ["Cuerda", "Linterna"]


def test_the_reference_fits_a_phone(site, open_page):
    site.start()
    page = open_page(viewport=PHONE)
    for path in (f"/rules/{key}/{part}" for key in SYSTEMS for part in ("", "odds/")):
        assert page.goto(path).ok and is_within_viewport(page), path
