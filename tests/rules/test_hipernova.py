"""Hipernova's sheet and explanations, beyond the worked cases."""
import pytest

from rules.explanation import Term
from rules.hipernova.check import Check
from rules.hipernova.options import check_options
from rules.hipernova.outcomes import Outcome
from rules.options import read_options
from rules.text import RuleError, format_message
from tests.rules.characters import (
    build_attempt,
    build_hipernova,
    describe_working,
    get_bonus,
    list_notes,
    roll_with,
)

VIGOUR = "aptitude:vigor"


def build_hero(vigour=3, **sheet):
    return build_hipernova(aptitudes={"vigor": {"value": vigour}}, **sheet)


def parse_options(**texts):
    texts = {f"option.{key}": text for key, text in texts.items()}
    return read_options(check_options(narrative=False), texts)


def test_the_card_names_each_modifier_that_was_dropped():
    modifiers = Term(2, "Rope"), Term(4, "Help"), Term(-1, "Rain"), Term(-3, "Dark")
    result = roll_with(Check(Term(8, "Vigour"), modifiers=modifiers), 5)
    terms = describe_working(result.report.steps[0].terms)
    assert terms == [("1d20", 5), ("Vigour", 8), ("Help", 4), ("Dark", -3)]
    dropped = [note.partition(":")[0] for note in list_notes(result)]
    assert dropped == ["Rope +2 is dropped", "Rain −1 is dropped"]


@pytest.mark.parametrize(
    "vigour, modifier, bound, cut", [(16, 5, 18, -3), (7, -5, 5, 3)]
)
def test_the_card_shows_what_a_bound_cut(vigour, modifier, bound, cut):
    result = roll_with(
        build_attempt(build_hero(vigour), VIGOUR, modifiers=[modifier]).test, 10
    )
    assert describe_working(result.report.steps[0].terms)[-1] == (
        f"bound of {bound}",
        cut,
    )
    assert list_notes(result) == [f"Modifiers cannot take an aptitude past {bound}."]


def test_a_campaign_can_switch_the_bounds_off():
    house = {"rules": {"bounds": False}}
    assert get_bonus(build_hero(16, house=house), VIGOUR, modifiers=[5]) == 21
    assert get_bonus(build_hero(7, house=house), VIGOUR, modifiers=[-5]) == 2


@pytest.mark.parametrize(
    "options, faces, note",
    [
        ({"extra_dice": [6, -4]}, [9], "for and against cancel"),
        ({"extra_dice": [4, 8]}, [9, 8], "Only the largest"),
        ({"advantage": True, "disadvantage": True}, [9], "cancel each other"),
        ({"advantage": True}, [9, 12], "lowest is dropped"),
        ({}, [20], "natural 20 decides"),
    ],
)
def test_the_card_says_what_was_cancelled_and_why(options, faces, note):
    (said,) = list_notes(
        roll_with(build_attempt(build_hero(), VIGOUR, **options).test, *faces)
    )
    assert note in said


def test_the_card_keeps_the_die_that_was_dropped():
    result = roll_with(
        build_attempt(build_hero(), VIGOUR, disadvantage=True).test, 20, 6
    )
    dice = result.report.steps[0].terms[0].dice
    assert [(die.value, die.dropped) for die in dice] == [(20, True), (6, False)]


def test_the_campaign_chooses_the_usual_kind_of_check():
    narrative = build_hero(house={"rules": {"check": "narrative"}})
    assert (
        roll_with(build_attempt(narrative, VIGOUR).test, 11).outcome == Outcome.PARTIAL
    )
    regular = build_attempt(build_hero(), VIGOUR).test
    assert roll_with(regular, 11).outcome == Outcome.FAILURE
    assert roll_with(regular, 12).outcome == Outcome.SUCCESS


def test_a_talent_is_a_modifier_like_any_other():
    house = {"feats": [{"name": "Ox", "bonus": 2, "target": "aptitude:vigor"}]}
    ox = build_hero(house=house, talents=[{"talent": "ox"}])
    assert (get_bonus(build_hero(house=house), VIGOUR), get_bonus(ox, VIGOUR)) == (3, 5)
    assert get_bonus(ox, "aptitude:agility") == 0
    result = roll_with(build_attempt(ox, VIGOUR, modifiers=[3]).test, 10)
    assert result.total == 16 and list_notes(result)[0].startswith("Ox +2 is dropped")


def test_damage_can_have_advantage_and_spends_a_round():
    gunner = build_hero(weapons=[{"name": "Cannon", "damage": "3d8+1", "capacity": 2}])
    shot = build_attempt(gunner, "weapon:cannon", advantage=True)
    assert roll_with(shot.test, 5, 1, 8, 2).total == 16
    assert shot.cost == {"weapons.cannon.loaded": 1}


def test_an_unusual_spread_is_advice_and_no_fault():
    assert "+4, +3, +3, +2, +1, +0" in format_message(build_hero(18).list_warnings()[0])


@pytest.mark.parametrize("text", ["+2, -1", "2 −1", "+ 2; – 1", "+2-1"])
def test_modifiers_are_read_as_people_type_them(text):
    assert parse_options(modifiers=text)["modifiers"] == (2, -1)


@pytest.mark.parametrize("text", ["2d6", "6", "d6 please"])
def test_unreadable_extra_dice_are_refused_with_an_example(text):
    with pytest.raises(RuleError, match=r"Extra dice: .* \+d6, -d4"):
        parse_options(extra_dice=text)


@pytest.mark.parametrize("situational, hint", [(False, "+5"), (True, "+3")])
def test_a_pick_shows_the_talents_that_always_count(situational, hint):
    talent = {"name": "Ox", "bonus": 2, "target": VIGOUR, "situational": situational}
    who = build_hero(house={"feats": {"ox": talent}}, talents=[{"talent": "ox"}])
    assert who.get_picks()[VIGOUR].hint == hint
