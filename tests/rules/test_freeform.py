"""The free-form system: named numbers, counters and saved rolls."""
import pytest

from rules.schema import SchemaError
from rules.text import RuleError, format_message
from tests.rules.characters import build_attempt, build_freeform, list_notes, roll_with


def build_hero(notation, value=2, **sheet):
    sheet = {"numbers": [{"name": "Astucia", "value": value}]} | sheet
    return build_freeform(rolls=[{"name": "Try", "notation": notation}], **sheet)


def roll_total(who, *faces, **options):
    result = roll_with(build_attempt(who, "roll:try", **options).test, *faces)
    return result.report.steps[0].total


@pytest.mark.parametrize(
    "notation, value, faces, expected",
    [
        ("2d6+{Astucia}", 2, [3, 4], 9),
        ("2d6+{ astúcia }", 2, [3, 4], 9),
        ("2d6+{Astucia}", -2, [3, 4], 5),
        ("2d6-{Astucia}", -2, [3, 4], 9),
        ("{Astucia}d6", 2, [3, 4], 7),
        ("1d{Astucia}", 12, [12], 12),
        ("3d6kh{Astucia}", 2, [3, 4, 5], 9),
        ("3d6cs>={Astucia}", 4, [3, 4, 5], 2),
        ("1d6ro{Astucia}", 2, [2, 5], 5),
    ],
)
def test_a_name_in_braces_stands_for_its_number(notation, value, faces, expected):
    assert roll_total(build_hero(notation, value), *faces) == expected


def test_the_card_says_what_each_name_was_worth():
    result = roll_with(
        build_attempt(build_hero("1d100 <= {Astucia}", 40), "roll:try").test, 40
    )
    assert (result.report.success, list_notes(result)) == (True, ["Astucia = 40"])


def test_counters_are_numbers_too():
    who = build_hero(
        "1d6+{Luck}+{Hull}",
        house={"counters": [{"name": "Hull", "start": 10}]},
        own_counters=[{"name": "Luck", "value": 3}],
    )
    assert roll_total(who, 1) == 14


def test_a_modifier_and_a_difficulty_can_be_added_on_the_spot():
    test = build_attempt(build_hero("1d6"), "roll:try", modifier=2, difficulty=6).test
    assert [roll_with(test, face).report.success for face in (3, 4)] == [False, True]


@pytest.mark.parametrize(
    "notation, reason",
    [
        ("2d6+{Fuerza}", "no number called “Fuerza”"),
        ("2d6+{Astucia", "not understood"),
        ("2d6 {Astucia}", "not understood"),
        ("1d6+{Astucia}{Astucia}", "not understood"),
        ("1{Astucia}d6", "not understood"),
        ("1d{Astucia}0", "not understood"),
    ],
)
def test_a_roll_that_cannot_be_read_is_not_saved(notation, reason):
    with pytest.raises(SchemaError) as invalid:
        build_hero(notation)
    assert reason in format_message(invalid.value.problems["rolls.try.notation"])


@pytest.mark.parametrize("value", [0, -1])
def test_a_pool_can_run_dry_on_the_sheet_but_is_not_rolled(value):
    who = build_hero("1d20+{Astucia}d6", value)
    with pytest.raises(RuleError):
        build_attempt(who, "roll:try")


def test_two_numbers_cannot_share_a_name():
    with pytest.raises(SchemaError, match="used twice"):
        build_hero("1d6", own_counters=[{"name": "ASTUCIA"}])


def test_only_a_single_throw_can_be_opposed():
    numbers = [{"name": "Aim, left hand"}]
    assert (
        build_hero("1d6+{Aim, left hand}", numbers=numbers)
        .get_picks()["roll:try"]
        .can_oppose
    )
    assert not build_hero("1d20, 1d6").get_picks()["roll:try"].can_oppose
