"""The Verify button, against the forgeries that the command is tested with."""
import pytest

from games.core.dice_verifier import Fault
from tests.browser.steps import get_verdict
from tests.forgeries import FORGERIES, GROWN_AND_SEALED, HONEST, REWRITES


@pytest.fixture
def page(site, open_page):
    site.add_demo().start()
    page = open_page(locale="en-GB")
    # As on plain http away from localhost.
    page.add_init_script("delete Crypto.prototype.subtle")
    page.goto(f"{site.campaign}dice/")
    return page


def verify_text(page, text):
    page.unroute("**/dice-log.jsonl")
    page.route("**/dice-log.jsonl", lambda route: route.fulfill(body=text.encode()))
    return get_verdict(page)


def test_each_forgery_is_caught_at_its_first_bad_entry(page):
    assert {name: verify_text(page, FORGERIES[name][0]) for name in FORGERIES} == {
        name: f"Do not trust this log. Entry {seq}: {Fault[fault].value}."
        for name, (_text, seq, fault) in FORGERIES.items()
    }


def test_a_receipt_catches_a_changed_history_for_as_long_as_it_is_changed(page):
    assert verify_text(page, HONEST) == "The chain is unbroken. Entries: 6, sealed: 1."
    assert "Resumed with a new secret at entries: 4" in page.inner_text("#verdict")
    for text, fault in [*REWRITES.values()] * 2:
        page.reload()
        assert Fault[fault].value in verify_text(page, text)
    assert "unbroken" in verify_text(page, GROWN_AND_SEALED)
    assert "sealed now: 1." in page.inner_text("#verdict")
