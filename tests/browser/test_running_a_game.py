"""A GM runs a scene and a fight from an empty site, through the interface alone."""
import re
import sqlite3
from contextlib import closing
from itertools import count

import pytest

from games.core.dice_chain import compute_face
from tests.browser.steps import get_item, get_verdict, press, watch
from tests.table import PASSWORD

PHONE = {"width": 390, "height": 800}


class Game:
    """A new site's first campaign and scene, with a GM on a phone."""

    def __init__(self, site, open_page, system):
        self._site, self._open_page = site, open_page
        self.gm = gm = open_page(locale="en-GB", viewport=PHONE)
        gm.goto(re.search(r"http\S+/signup/\w+/", site.start().greeting)[0])
        self._sign_up(gm, "directora")
        press(gm, "New campaign")
        gm.fill("[name=title]", "Nebulosa")
        gm.select_option("[name=system]", system)
        press(gm, "Create")
        self.campaign = gm.url
        press(gm, "New scene")
        gm.fill("[name=title]", "El puente")
        press(gm, "Create")
        self.scene = gm.url
        gm.goto(f"{self.campaign}members/")
        press(gm, "New link for players")
        self._invitation = gm.input_value(".copyable input")

    def _sign_up(self, page, name):
        page.fill("[name=username]", name)
        page.fill("[name=password]", PASSWORD)
        page.click("main button.primary")

    def join(self, name, character):
        page = self._open_page(locale="en-GB", viewport=PHONE)
        page.goto(self._invitation)
        press(page, "Sign up")
        self._sign_up(page, name)
        press(page, "Join the campaign")
        press(page, "Create yours")
        take(page, character)
        watch(page, self.scene)
        return page

    def open_dashboard(self):
        self.gm.click('.campaign-bar >> text="Dashboard"')
        self.gm.wait_for_selector("#followed[data-live=on]")

    def load_the_d20(self, page, face):
        """As only a host could, who reads the next secret. The log still verifies."""
        path = self._site.directory / "data" / "hipernova.sqlite3"
        with closing(sqlite3.connect(path)) as database:
            ((secret,),) = database.execute("SELECT secret FROM games_pendingsecret")
        nonces = (number.to_bytes(16, "big") for number in count())
        nonce = next(n for n in nonces if compute_face(secret, n.hex(), 0, 20) == face)
        page.evaluate(
            "(bytes) => { crypto.getRandomValues = () => Uint8Array.from(bytes); }",
            list(nonce),
        )

    def check_the_log(self, player):
        for page, sealed in [(self.gm, "0"), (player, r"[1-9]\d*")]:
            page.goto(f"{self.campaign}dice/")
            verdict = rf"The chain is unbroken\. Entries: \d+, sealed: {sealed}\."
            assert re.fullmatch(verdict, get_verdict(page))


@pytest.fixture
def new_game(site, open_page):
    return lambda system: Game(site, open_page, system)


def take(page, ready_made):
    page.click(f'.rows li:has-text("{ready_made}") button')


def choose_roll(page, key, **options):
    if page.locator(f'details [id="pick.{key}"]').count():
        press(page, "More")
    page.check(f'[id="pick.{key}"]')
    for name, value in options.items():
        control = page.locator(f'[id="option.{name}"]')
        if name == "target":
            control.select_option(label=value)
        else:
            control.fill(value)


def get_tracker_line(page, name):
    return page.locator(f'.tracker li:has(:is(a, strong):text-is("{name}"))')


def choose_action(page, name, key, **options):
    get_tracker_line(page, name).locator('text="Act"').click()
    choose_roll(page, key, **options)


def submit_action(page, button="Do it, and end the turn"):
    press(page, button)
    page.wait_for_selector("[data-live=on]")


def test_a_group_check_with_prepared_outcomes_a_deadline_and_an_overruling(new_game):
    game = new_game("hipernova")
    gm = game.gm
    prompt = game.join("ana", "Naia Berrocal")
    absent = game.join("bruno", "Oduya Kemp")

    game.open_dashboard()
    last_link = gm.locator(".campaign-bar a").last.bounding_box()
    assert last_link["x"] + last_link["width"] <= PHONE["width"]
    press(gm, "Ask for a roll")
    choose_roll(gm, "aptitude:agility", difficulty="17")
    assert gm.locator("#pick-odds table").count() == 2
    gm.fill("[name=reason]", "The gap")
    gm.check("[name=is_hidden]")
    gm.fill("[name=within]", "12 s")
    press(gm, "Prepared outcomes")
    gm.fill("[name=outcome_success]", "The gap: {name} makes it.")
    gm.fill("[name=outcome_failure]", "The gap: {name} slips.")
    gm.fill("[name=outcome_partial]", "CASIOPEA")
    press(gm, "Ask for the roll")

    get_item(prompt, "The gap").locator('button:text-is("Roll")').click()
    for page in (prompt, absent):
        get_item(page, "The gap: Oduya Kemp").wait_for()
    cards = prompt.locator("#items > article:has(.kind-check)")
    assert ["deadline passed" in text for text in cards.all_inner_texts()] == [
        False,
        True,
    ]
    made_it = [cards.nth(n).locator(".verdict.success").count() == 1 for n in (0, 1)]
    assert prompt.locator(".narration .prose").all_inner_texts() == [
        f"The gap: {name} {'makes it' if success else 'slips'}."
        for name, success in zip(["Naia Berrocal", "Oduya Kemp"], made_it)
    ]
    assert not re.search("CASIOPEA|Difficulty:? 17", prompt.content())

    card = gm.locator(f"#{cards.last.get_attribute('id')}")
    assert "Difficulty 17" in card.inner_text()
    fell = cards.last.locator(".step").inner_text()
    card.locator('text="Rule"').click()
    gm.check(f"[name=grade][value={'failure' if made_it[1] else 'success'}]")
    gm.fill("[name=reason]", "The deck tilts")
    press(gm, "Rule")
    get_item(prompt, f"Oduya Kemp {'slips' if made_it[1] else 'makes it'}").wait_for()
    get_item(prompt, "Overruled by the GM").wait_for()
    assert cards.last.locator(".step").inner_text() == fell

    game.open_dashboard()
    assert gm.locator("#owed >> text=Owes a post").count() == 2
    press(prompt, "Pass")
    gm.wait_for_selector("#needs >> text=Passes")
    assert gm.locator("#owed >> text=Owes a post").count() == 1
    game.check_the_log(absent)


def test_three_against_four_through_a_critical_first_aid_fear_and_an_undo(new_game):
    game = new_game("nsd20")
    gm = game.gm
    names = "Marga Iturbe", "Bashir Quintana", "Runa Solheim"
    marga, bashir, runa = (game.join(name.split()[0].lower(), name) for name in names)
    guards = [f"Corporate guard {number}" for number in range(1, 5)]

    # The guards go last, are always hit and never fall, and one shot of theirs fells.
    gm.click('.campaign-bar >> text="Preparation"')
    press(gm, "New NPC")
    take(gm, "Corporate guard")
    press(gm, "Edit the sheet")
    for name, value in {
        "bonuses.initiative.total": "-30",
        "defence.total": "3",
        "defence.threshold": "99",
        "weapons.service-pistol.total": "40",
        "weapons.service-pistol.damage": "1d4+20",
    }.items():
        gm.fill(f'[id="{name}"]', value)
    press(gm, "Save")
    game.open_dashboard()
    press(gm, "Fight")
    gm.fill("[name$=-count]", "4")
    gm.check("[name$=-acts_as_one]")
    press(gm, "Roll initiative")
    get_tracker_line(runa, guards[-1]).wait_for()
    assert runa.locator(".tracker li").count() == 7
    assert runa.locator(".tracker [aria-current]").count() == 3

    target, blows = guards[0], runa.locator(".kind-action .verdict")
    for face, blow in [(19, "Hit"), (20, "Critical hit")]:
        choose_action(runa, names[2], "weapon::unarmed", target=target)
        game.load_the_d20(runa, face)
        submit_action(runa, "Do it, and go on")
        assert f"{blow}. {target}: Wounded" in blows.last.inner_text()
        get_tracker_line(gm, names[2]).locator("a.speaker").click()
        press(gm, "Allow more actions")
    assert not re.search("Defence 3|Thresholds 99|DC 3", runa.content())
    assert "Thresholds 99" in get_tracker_line(gm, target).inner_text()
    for page, name in zip((marga, bashir, runa), names):
        watch(page, game.scene)
        press(page, "End the turn")

    choose_action(gm, guards[0], "weapon:service-pistol", target=names[0])
    submit_action(gm)
    marga.wait_for_selector('button:text-is("Stabilise with an action point")')
    press(gm, "End the squad's turn")
    # With Medicine at +14, no die fails.
    choose_action(bashir, names[1], "first_aid")
    submit_action(bashir)
    get_tracker_line(marga, names[0]).locator('text="Disabled"').wait_for()
    assert "Dying" not in get_tracker_line(marga, names[0]).inner_text()
    assert marga.locator(".asked button").count() == 0

    game.open_dashboard()
    press(gm, "Ask for a roll")
    for name in names[:2]:
        gm.uncheck(f'label:has-text("{name}") input')
    choose_roll(gm, "fear", dc="60")
    press(gm, "Ask for the roll")
    runa.click('.asked button:text-is("Roll")')
    terrified = get_tracker_line(bashir, names[2]).locator('text="Terrified"')
    terrified.wait_for()

    game.open_dashboard()
    gm.click(f'#party li:has-text("{names[2]}") >> text="Adjust"')
    press(gm, "Undo this change")
    terrified.wait_for(state="detached")
    get_item(bashir, "Withdrawn by the GM").wait_for()
    assert get_item(bashir, "Terrified").count() == 1
    game.check_the_log(runa)
