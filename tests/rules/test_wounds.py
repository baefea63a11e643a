"""NSd20's wound track, dying and fear."""
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.nsd20.condition import (
    TRACK,
    Condition,
    State,
    apply_effort,
    apply_lost_turn,
    stabilize,
    take_damage,
)
from rules.text import RuleError, format_message
from tests.rules.characters import (
    build_attempt,
    build_nsd20,
    get_bonus,
    list_notes,
    roll_with,
)

DYING = {"dying": True, "unconscious": True}
thresholds, blows = st.integers(-3, 15), st.integers(1, 35)


@st.composite
def living(draw):
    boxes = draw(st.frozensets(st.sampled_from(TRACK[:-1])))
    asleep = {State.UNCONSCIOUS} if State.DYING in boxes else set()
    return Condition(boxes | asleep, wounds=draw(st.integers(0, 8)))


def list_boxes(condition):
    return condition.states & set(TRACK)


def get_new_box(before, damage, threshold):
    """Its place on the track, where a light wound is 0."""
    marked = list_boxes(take_damage(before, damage, threshold)[0]) - list_boxes(before)
    return max((TRACK.index(box) + 1 for box in marked), default=0)


@given(living(), blows, thresholds)
def test_a_blow_leaves_exactly_one_new_mark_and_heals_none(before, damage, threshold):
    after, _report = take_damage(before, damage, threshold)
    new_marks = (
        len(list_boxes(after) - list_boxes(before)),
        after.wounds - before.wounds,
    )
    assert new_marks == ((1, 0) if damage + before.wounds >= threshold else (0, 1))
    passing = {State.DYING} if State.DEAD in after.states else set()
    assert list_boxes(before) - list_boxes(after) == passing


@given(living(), blows, thresholds)
def test_a_harder_blow_never_marks_a_lower_box(before, damage, threshold):
    assert get_new_box(before, damage + 1, threshold) >= get_new_box(
        before, damage, threshold
    )


@given(living(), blows, thresholds)
def test_light_wounds_count_as_that_much_more_damage(before, damage, threshold):
    unscratched = Condition(before.states)
    assert get_new_box(before, damage, threshold) == get_new_box(
        unscratched, damage + before.wounds, threshold
    )


@given(st.lists(blows, min_size=1, max_size=12), thresholds)
def test_only_the_dying_die_and_the_dead_carry_no_passing_state(fight, threshold):
    condition = Condition()
    for damage in fight:
        before, condition = condition, take_damage(condition, damage, threshold)[0]
        if State.DEAD in condition.states:
            assert State.DYING in before.states
            assert condition.states <= {State.BADLY_WOUNDED, State.DISABLED, State.DEAD}
            break
        assert (State.DYING in condition.states) == (
            State.UNCONSCIOUS in condition.states
        )


@given(living())
def test_a_condition_survives_being_written_on_the_sheet(condition):
    values = {
        path.split(".")[1]: v for path, v in condition.convert_to_changes().items()
    }
    assert build_nsd20(condition=values).scores.condition == condition


def test_the_card_says_when_a_box_was_taken():
    _after, report = take_damage(Condition(frozenset({State.BADLY_WOUNDED})), 6, 6)
    assert format_message(report.outcome) == "Disabled"
    assert "Badly wounded was marked" in format_message(report.notes[0])


def test_effort_leaves_the_disabled_dying():
    assert apply_effort(Condition()) == Condition()
    assert State.DYING in apply_effort(Condition(frozenset({State.DISABLED}))).states


def test_being_stunned_costs_one_turn():
    hurt, _report = take_damage(Condition(), 6, 6)
    assert apply_lost_turn(hurt).states == {State.BADLY_WOUNDED}


def test_every_way_of_stabilising_ends_alike():
    who = build_nsd20(condition=DYING | {"dying_saves": 2}, points={"left": 1})
    by_aid = stabilize(who.scores.condition)
    assert by_aid == Condition(frozenset({State.UNCONSCIOUS, State.DISABLED}))
    assert roll_with(build_attempt(who, "dying").test, 20).condition == by_aid
    assert build_attempt(who, "stabilise").cost == by_aid.convert_to_changes() | {
        "points.left": 0
    }


def test_stabilising_yourself_needs_a_point():
    picks = build_nsd20(condition=DYING).get_picks()
    assert "stabilise" not in picks and not picks["dying"].alternatives


def test_first_aid_is_medicine_at_15_or_wisdom_untrained():
    wise = {"wisdom": {"score": 14}}
    aid = build_attempt(build_nsd20(abilities=wise), "first_aid").test
    assert [roll_with(aid, face).success for face in (12, 13)] == [False, True]
    medic = build_nsd20(abilities=wise, skills={"medicine": {"ranks": 5}})
    assert get_bonus(medic, "first_aid") == 7


@pytest.mark.parametrize(
    "pick, wounded, afraid",
    [
        ("skill:notice", -2, -2),
        ("ability:strength", -2, 0),
        ("bonus:will", -2, 0),
        ("bonus:initiative", -2, 0),
        ("weapon::unarmed", -2, 0),
    ],
)
def test_a_bad_wound_weighs_on_every_d20_and_fear_on_skills(pick, wounded, afraid):
    whole = get_bonus(build_nsd20(), pick)
    assert (
        get_bonus(build_nsd20(condition={"badly_wounded": True}), pick) - whole
        == wounded
    )
    assert (
        get_bonus(build_nsd20(condition={"fear": "terrified"}), pick) - whole == afraid
    )


@pytest.mark.parametrize(
    "state, pick",
    [
        ("unconscious", "skill:notice"),
        ("stunned", "weapon::unarmed"),
        ("dead", "bonus:will"),
    ],
)
def test_some_states_rule_a_roll_out(state, pick):
    with pytest.raises(RuleError, match=state.capitalize()):
        build_attempt(build_nsd20(condition={state: True}), pick)


def test_only_the_frightened_save_again_at_the_same_dc():
    frightened = build_nsd20(condition={"fear": "frightened", "fear_dc": 18})
    again = build_attempt(frightened, "recover").test
    assert roll_with(again, 18).condition.fear is None
    assert roll_with(again, 17).condition.fear == State.FRIGHTENED
    assert roll_with(again, 1).condition.fear == State.FRIGHTENED
    assert (
        "recover"
        not in build_nsd20(condition={"fear": "panicked", "fear_dc": 18}).get_picks()
    )


@pytest.mark.parametrize("face", [14, 15])
def test_a_new_fright_never_lessens_an_old_one(face):
    result = roll_with(
        build_attempt(build_nsd20(condition={"fear": "panicked"}), "fear").test, face
    )
    assert result.condition.fear == State.PANICKED
    assert ("already worse" in "".join(list_notes(result))) == (face < 15)
