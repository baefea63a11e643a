"""The reference under /rules/, and its odds calculator."""
import re
from pathlib import Path

import pytest

import rules
from rules.systems import SYSTEMS
from rules.text import RuleError
from tests.games.sheet_steps import find_errors
from tests.rules.characters import (
    build_attempt,
    build_freeform,
    build_hipernova,
    build_nsd20,
    list_options,
)
from tests.table import get_text

pytestmark = pytest.mark.django_db


def read_page(client, path, language="en", **query):
    response = client.get(f"/rules/{path}", query, HTTP_ACCEPT_LANGUAGE=language)
    assert response.status_code == 200
    return get_text(response).partition("<main")[2].partition("</main>")[0]


def split_sentences(html):
    texts = re.findall(r">([^<>]+)<", html)
    return {text for text in texts if len(re.findall(r"[a-z]{3,} ", text)) > 2}


@pytest.mark.parametrize("path", ["", *(f"{key}/" for key in SYSTEMS)])
def test_anyone_reads_the_rules_in_either_language(client, path):
    english, spanish = (
        split_sentences(read_page(client, path, each)) for each in ("en", "es")
    )
    assert english and spanish and english.isdisjoint(spanish)


@pytest.mark.parametrize("system", SYSTEMS)
def test_our_rulings_are_marked_as_ours(client, system):
    assert "Our ruling." in read_page(client, f"{system}/")


def iter_cited_rules():
    point = {"points": {"left": 1}, "abilities": {"dexterity": {"score": 14}}}
    characters = [
        build_hipernova(weapons=[{"name": "Axe", "damage": "1d8"}]),
        build_freeform(rolls=[{"name": "Try", "notation": "1d6"}]),
        build_nsd20("rapid_shot", "startle", **point),
        build_nsd20(condition={"dying": True}, **point),
    ]
    ways = [{}, {"take_10": True}, {"ladder": "narrative"}, {"ladder": "0"}]
    for who in characters:
        for key in who.get_picks():
            offered = list_options(who, key)
            for options in (each for each in ways if each.keys() <= offered):
                try:
                    test = build_attempt(who, key, **options).test
                except RuleError:
                    continue
                for face in (1, 2):
                    yield test.roll(lambda sides: face).report.rule


def test_every_rule_that_a_card_can_link_to_has_its_heading(client):
    cited = {*iter_cited_rules(), *(f"{key}#opposed" for key in SYSTEMS)}
    root = Path(rules.__file__).parent.parent
    for path in [*root.glob("rules/**/*.py"), *root.glob("games/**/*.py")]:
        source = path.read_text(encoding="utf-8")
        cited.update(re.findall(rf'"((?:{"|".join(SYSTEMS)})#[\w-]+)"', source))
    cited.discard("")
    headings = {
        f"{key}#{heading}"
        for key in SYSTEMS
        for heading in re.findall(r' id="([\w-]+)"', read_page(client, f"{key}/"))
    }
    assert {"hipernova#automatic", "nsd20#taking", "nsd20#damage"} <= cited <= headings


@pytest.mark.parametrize(
    "system, calculator, options, exactly",
    [
        ("hipernova", "check", {"aptitude": 3}, "Success 2/5; Failure 1/2"),
        ("hipernova", "opposed", {"aptitude": 2, "rival": 2}, "Your side wins 1/2"),
        ("nsd20", "check", {"score": 5, "dc": 15}, "Success 11/20"),
        ("nsd20", "opposed", {"score": 3, "rival": 3}, "The rival wins 1/2"),
        ("nsd20", "attack", {"score": 5, "dc": 15}, "Critical hit 11/400"),
        ("nsd20", "fear", {"score": 0, "dc": 20}, "Terrified 1/4"),
        (
            "freeform",
            "notation",
            {"notation": "2d6 >= 7"},
            "Success with a total ≥ 7 7/12",
        ),
    ],
)
def test_the_calculator_gives_fractions(client, system, calculator, options, exactly):
    query = {f"option.{key}": value for key, value in options.items()}
    assert exactly in read_page(
        client, f"{system}/odds/", calculator=calculator, **query
    )


def read_custom_odds(client, notation):
    return read_page(client, "freeform/odds/", **{"option.notation": notation})


def test_the_chart_has_a_bar_for_each_total(client):
    assert read_custom_odds(client, "2d6").count("<rect") == 11


@pytest.mark.parametrize(
    "notation, reason", [("2d", "number of sides"), ("1d20, 1d6", "one roll at a time")]
)
def test_the_calculator_says_what_it_cannot_read(client, notation, reason):
    html = read_custom_odds(client, notation)
    assert reason in find_errors(html) and "<rect" not in html
