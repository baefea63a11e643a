"""The exact odds equal what comes of rolling every possible set of dice."""
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.contest import MAX_ROUNDS, Contest
from rules.dice.odds import calculate_distribution
from rules.dice.parser import parse
from rules.dice.roller import roll
from rules.explanation import Term
from rules.freeform.saved_roll import SavedRoll
from rules.hipernova import check as hipernova
from rules.nsd20.attack import Attack
from rules.nsd20.check import ActionDie, Check, Kind
from rules.nsd20.condition import Condition, State
from rules.nsd20.saves import DyingSave, FearSave
from rules.text import format_message
from tests.rules.characters import roll_with

quick = settings(max_examples=25)
scores, dcs = st.integers(-5, 18), st.integers(1, 40)
action_dice = st.sampled_from([None, *ActionDie])
hurts = st.frozensets(st.sampled_from([State.BADLY_WOUNDED, State.SHAKEN]))


def enumerate_outcomes(throw):
    """Counts through every sequence of faces, as an odometer does."""
    chances, wheels = Counter(), []
    while True:
        drawn, ways = 0, 1

        def draw(sides):
            nonlocal drawn, ways
            if drawn == len(wheels):
                wheels.append([1, sides])
            drawn, ways = drawn + 1, ways * sides
            return wheels[drawn - 1][0]

        value = throw(draw)
        chances[value] += Fraction(1, ways)
        while wheels and wheels[-1][0] == wheels[-1][1]:
            wheels.pop()
        if not wheels:
            return dict(chances)
        wheels[-1][0] += 1


def get_odds(test):
    return {format_message(name): chance for name, chance in test.calculate_odds()}


def list_outcomes(test):
    return enumerate_outcomes(
        lambda draw: format_message(test.roll(draw).report.outcome)
    )


def build_d20(kind, score, dc=None, states=(), action_die=None, take=None):
    condition = Condition(frozenset(states))
    return Check(kind, "", (Term(score, ""),), dc, condition, action_die, take)


def test_the_enumeration_agrees_with_the_dice_that_everyone_knows():
    two_d6 = enumerate_outcomes(lambda draw: draw(6) + draw(6))
    assert (two_d6[2], two_d6[7]) == (Fraction(1, 36), Fraction(1, 6))
    assert sum(two_d6.values()) == 1


@quick
@given(
    aptitude=scores,
    difficulty=st.none() | st.integers(0, 35),
    modifiers=st.lists(st.integers(-5, 5), max_size=3),
    extra_dice=st.lists(st.sampled_from([4, -4, 6, -6]), max_size=2),
    advantages=st.integers(0, 2),
    disadvantages=st.integers(0, 1),
)
def test_hipernova_checks(
    aptitude, difficulty, modifiers, extra_dice, advantages, disadvantages
):
    terms = tuple(Term(value, "") for value in modifiers)
    check = hipernova.Check(
        Term(aptitude, ""), difficulty, terms, extra_dice, advantages, disadvantages
    )
    assert get_odds(check) == list_outcomes(check)


@quick
@given(scores, dcs, hurts, action_dice)
def test_nsd20_checks(score, dc, states, action_die):
    check = build_d20(Kind.SKILL, score, dc, states, action_die)
    assert get_odds(check) == list_outcomes(check)


@quick
@given(scores, dcs, hurts, action_dice)
def test_attacks(score, defence, states, action_die):
    attack = Attack(build_d20(Kind.ATTACK, score, defence, states, action_die), 1, 1)
    assert get_odds(attack) == list_outcomes(attack)


@quick
@given(scores, dcs, hurts, action_dice)
def test_fear_saves(will, dc, states, action_die):
    save = FearSave(build_d20(Kind.SAVE, will, None, states, action_die), dc)
    assert get_odds(save) == list_outcomes(save)


@quick
@given(scores, st.integers(0, 20), action_dice)
def test_dying_saves(fortitude, earlier, action_die):
    dying = Condition(frozenset({State.DYING, State.UNCONSCIOUS}), dying_saves=earlier)
    terms = (Term(fortitude, ""),)
    save = DyingSave(Check(Kind.SAVE, "", terms, None, dying, action_die))
    assert get_odds(save) == list_outcomes(save)


@st.composite
def sides(draw):
    score, lean = draw(scores), draw(st.integers(0, 1))
    return draw(
        st.sampled_from(
            [
                build_d20(Kind.SKILL, score),
                build_d20(Kind.SKILL, score, take=10),
                build_d20(Kind.SKILL, score, action_die=ActionDie.ADDED),
                build_d20(Kind.SKILL, score, action_die=ActionDie.BETTER),
                hipernova.Check(Term(score, ""), advantages=lean),
                SavedRoll("", parse(f"3d6+{score}")),
            ]
        )
    )


@quick
@given(sides(), sides())
def test_opposed_rolls(first, second):
    def play_round(again):
        mine, theirs = (
            enumerate_outcomes(lambda draw: side.throw(draw, again=again).total).items()
            for side in (first, second)
        )
        pairs = [(a - b, p * q) for a, p in mine for b, q in theirs]
        win = sum(chance for lead, chance in pairs if lead > 0)
        return win, sum(chance for lead, chance in pairs if lead < 0)

    (win, loss), (later_win, later_loss) = play_round(False), play_round(True)
    # Ties go on until one round is decisive.
    win += (1 - win - loss) * later_win / (later_win + later_loss)
    chances = Contest((first, second), ("A", "B"), "").calculate_chances()
    assert (chances.get(0, 0), chances.get(1, 0)) == (win, 1 - win)


def test_dice_that_can_only_tie_end_in_a_tie():
    side = SavedRoll("", parse("1d1"))
    contest = Contest((side, side), ("A", "B"), "")
    assert get_odds(contest) == {"Tie": 1}
    assert roll_with(contest, *[1, 1] * MAX_ROUNDS).winner is None


@st.composite
def pools(draw):
    count, faces = draw(st.integers(2, 3)), draw(st.integers(2, 4))
    return "".join(
        [
            f"{count}d{faces}",
            draw(st.sampled_from(["", "ro1", "ro2"])),
            draw(st.sampled_from(["", "kh1", "kl1", "dl1", "dh1", "kh2"])),
            draw(st.sampled_from(["", "cs>=2", "cs<=1"])),
        ]
    )


@settings(max_examples=60)
@given(
    st.sampled_from(["{}", "{}+3", "-{}", "({}-4)/3", "{}*1d3", "1d4-{}"]),
    pools() | st.sampled_from(["3dF", "3dFkh2", "1o3d6", "d%"]),
)
def test_notation(template, pool):
    throws = parse(template.format(pool))
    totals = enumerate_outcomes(lambda draw: roll(throws, draw)[0].total)
    assert calculate_distribution(throws[0].expression) == totals


@pytest.mark.parametrize("text", ["2d6+1 >= 8", "1d100 <= 35"])
def test_notation_with_a_target(text):
    saved = SavedRoll("", parse(text))
    odds = {name.split()[0]: chance for name, chance in get_odds(saved).items()}
    assert odds == list_outcomes(saved)


@pytest.mark.parametrize("text", ["2d6!", "1000d10000", "100d100kh50"])
def test_dice_with_too_many_results_get_no_odds_rather_than_wrong_ones(text):
    assert calculate_distribution(parse(text)[0].expression) == {}
