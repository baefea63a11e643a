import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.dice.bounds import calculate_bounds
from rules.dice.errors import NotationError, Problem
from rules.dice.expression import Target
from rules.dice.limits import MAX_DICE
from rules.dice.parser import adjust, parse
from rules.dice.roller import Die, roll
from tests.rules.loaded_dice import LoadedDice


def roll_with(text, sides, *faces):
    dice = LoadedDice([sides, face] for face in faces)
    results = roll(parse(text), dice)
    assert dice.left == []
    return results


@pytest.mark.parametrize(
    "text, problem, place",
    [
        ("  ", Problem.EMPTY, None),
        ("1d6" + "+1" * 99, Problem.TOO_LONG, None),
        ("1d20 por favor", Problem.UNEXPECTED, 6),
        ("1d20 de daño", Problem.UNEXPECTED, 6),
        ("1d6 1d20", Problem.UNEXPECTED, 5),
        ("1d20+", Problem.UNFINISHED, 5),
        ("2+3D", Problem.NO_SIDES, 3),
        ("2d20k1", Problem.BARE_KEEP, 5),
        ("1d20+1,5", Problem.NO_DICE, None),
        ("1d10001", Problem.BAD_SIDES, 1),
        ("600d6, 401d6", Problem.TOO_MANY_DICE, None),
        ("501d6ro1", Problem.TOO_MANY_DICE, None),
        ("(" * 21 + "d6" + ")" * 21, Problem.TOO_DEEP, 21),
        ("1d10*100000001", Problem.TOO_LARGE, None),
        ("1d10000!*101", Problem.TOO_LARGE, None),
        ("1d6 >= 1000000001", Problem.TOO_LARGE, None),
        ("2d6kh0", Problem.BAD_KEEP, 4),
        ("2d6dl2", Problem.BAD_KEEP, 4),
        ("3d1!", Problem.ALWAYS_EXPLODES, 4),
        ("1d6ro7", Problem.NO_SUCH_FACE, 4),
        ("4d6kh3dl1", Problem.REPEATED_OPTION, 7),
        ("4dF!", Problem.FATE_OPTION, 4),
        ("1d6/(2-2)", Problem.BAD_DIVISOR, 4),
    ],
)
def test_a_refusal_names_its_cause_and_place(text, problem, place):
    with pytest.raises(NotationError) as refusal:
        parse(text)
    assert (refusal.value.problem, refusal.value.place) == (problem, place)


@pytest.mark.parametrize(
    "text", ["1000d10000", "(" * 20 + "d6" + ")" * 20, "-" * 197 + "1d6"]
)
def test_the_limits_themselves_are_allowed(text):
    assert len(roll(parse(text), lambda sides: sides)) == 1


def test_case_spaces_and_typographic_signs_are_folded():
    assert parse("2D6KH\u00a0×\u202f2 – 1") == parse("2d6kh1*2-1")


@pytest.mark.parametrize(
    "text, face, success",
    [
        ("1d20+5 >= 15", 10, True),
        ("1d20+5 >= 15", 9, False),
        ("1d20 <= 8", 8, True),
        ("1d20 <= 8", 9, False),
        ("1d20-9 >= -2", 7, True),
        ("1d20", 20, None),
    ],
)
def test_a_target_judges_the_total(text, face, success):
    assert roll_with(text, 20, face)[0].success is success


def test_several_rolls_draw_from_left_to_right():
    assert [r.total for r in roll_with("1d8+3, 2d8", 8, 1, 2, 3)] == [4, 5]


def test_division_rounds_down_below_zero_too():
    assert roll_with("-1d6/2", 6, 5)[0].total == -3


def test_dice_show_in_the_order_rolled_with_the_dropped_ones_marked():
    (result,) = roll_with("3d6ro1dh+1", 6, 5, 1, 2, 4)
    pool = [Die(5, dropped=True), Die(1, dropped=True), Die(2), Die(4)]
    assert (result.working, result.total) == ([pool, "+", "1"], 7)


def test_an_explosion_is_one_more_die_to_count():
    assert roll_with("2d10!cs>=8", 10, 10, 9, 3)[0].total == 2


def test_explosions_stop_at_the_dice_limit_and_later_dice_still_fall():
    cut, plain = roll(parse("2d6!, 3d6"), lambda sides: sides)
    assert (cut.total, cut.explosions_cut) == (6 * (MAX_DICE - 3), True)
    assert (plain.total, plain.explosions_cut) == (18, False)


def test_a_form_adds_its_modifier_and_difficulty():
    adjusted = adjust(parse("d20"), modifier=-2, target=Target(">=", 15))
    assert adjusted == parse("1d20-2 >= 15")


@pytest.mark.parametrize(
    "text, problem",
    [("d6, d8", Problem.ADJUSTS_SEVERAL), ("d6 >= 3", Problem.TWO_TARGETS)],
)
def test_a_form_does_not_guess_where_its_difficulty_goes(text, problem):
    with pytest.raises(NotationError) as refusal:
        adjust(parse(text), modifier=0, target=Target(">=", 4))
    assert refusal.value.problem == problem


PIECES = (
    "d 1d6 3d10 dF d% 1o3d8 kh dl1 k ! ro1 cs>=4 + - * / ( ) , >= 0 7 999 ñ".split()
)
pools = st.builds(
    "{}d{}{}{}{}".format,
    st.integers(2, 5),
    st.integers(2, 12),
    st.sampled_from(["", "!", "ro1", "ro2!"]),
    st.sampled_from(["", "kh2", "kl", "dh", "dl1"]),
    st.sampled_from(["", "cs>=3"]),
)
expressions = st.recursive(
    pools | st.sampled_from(["4dF", "1o3d10", "d%"]),
    lambda inner: st.builds(
        "({}){}".format, inner, st.sampled_from(["*3", "/2", "/-3"])
    )
    | st.builds("{}{}{}".format, inner, st.sampled_from(["+", "-", "+-"]), inner),
    max_leaves=4,
)


@given(st.text() | st.lists(st.sampled_from([*PIECES, " "]), max_size=9).map("".join))
def test_any_text_gives_a_result_or_a_known_refusal(text):
    try:
        throws = parse(text)
    except NotationError as refusal:
        assert refusal.place is None or 1 <= refusal.place <= len(text)
    else:
        assert len(roll(throws, lambda sides: sides)) == text.count(",") + 1


@given(expressions)
def test_the_logged_notation_means_what_was_typed(text):
    (throw,) = parse(text)
    assert parse(str(throw)) == (throw,)


@given(expressions, st.integers())
def test_the_working_shows_every_die_and_the_total_keeps_its_bounds(text, seed):
    generator, drawn = random.Random(seed), []

    def draw_face(sides):
        drawn.append(sides)
        return generator.randint(1, sides)

    (throw,) = parse(text)
    (result,) = roll([throw], draw_face)
    low, high = calculate_bounds(throw.expression)
    assert low <= result.total <= high
    assert sum(len(p) for p in result.working if isinstance(p, list)) == len(drawn)
