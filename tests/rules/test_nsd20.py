"""NSd20's sheet, checks and turns, beyond the worked cases."""
import re

import pytest

from rules.explanation import sum_terms
from rules.nsd20.condition import Condition, State
from rules.nsd20.sheet import get_house_feat_key
from rules.nsd20.turn import Action, Turn
from rules.text import RuleError, format_message, format_signed
from tests.rules.characters import (
    build_attempt,
    build_nsd20,
    describe_working,
    get_bonus,
    list_notes,
    roll_with,
)

STANDARD, MOVE, FULL = Action.STANDARD, Action.MOVE, Action.FULL_ROUND
FREE, STEP = Action.FREE, Action.STEP
SWORD = {"name": "Sword", "damage": "1d8+1"}
SWORDSMAN = {"feat": "weapon_proficiency", "detail": "Sword"}


def get_shown(who, key):
    return format_message(who.derive_values()[key].text)


@pytest.mark.parametrize(
    "score, modifier", [(1, -5), (8, -1), (9, -1), (10, 0), (11, 0), (12, 1), (19, 4)]
)
def test_an_ability_modifier_rounds_down(score, modifier):
    who = build_nsd20(abilities={"strength": {"score": score}})
    assert get_bonus(who, "ability:strength") == modifier


def test_each_bonus_adds_its_ability():
    scores = {"strength": 20, "dexterity": 12, "constitution": 14, "wisdom": 16}
    who = build_nsd20(
        abilities={key: {"score": score} for key, score in scores.items()}
    )
    keys = "attack", "fortitude", "reflexes", "will", "initiative"
    assert [
        get_shown(who, f"bonuses.{key}") for key in keys
    ] == "+1 +2 +1 +3 +1".split()


def test_defence_and_thresholds_follow_from_the_saves():
    who = build_nsd20(
        bonuses={"reflexes": {"base": 3}, "fortitude": {"base": 4}},
        defence={"dodge": 1, "other": 2, "protection": 2},
    )
    assert (get_shown(who, "defence"), get_shown(who, "thresholds")) == (
        "16",
        "6 / 11 / 16",
    )


def test_the_feinted_lose_reflexes_and_dodge_and_the_card_says_so():
    who = build_nsd20(bonuses={"reflexes": {"base": 3}}, defence={"dodge": 1})
    assert describe_working(who.scores.get_defence(feinted=True)) == [
        ("Base", 10),
        ("Reflexes", 3),
        ("Dodge bonus", 1),
        ("Reflexes, lost: Feint", -3),
        ("Dodge bonus, lost: Feint", -1),
    ]


def test_a_check_names_each_of_its_terms():
    who = build_nsd20(
        abilities={"wisdom": {"score": 14}},
        skills={"notice": {"ranks": 4}},
        condition={"badly_wounded": True, "fear": "shaken"},
        points={"left": 1},
    )
    check = build_attempt(who, "skill:notice", modifier=1, action_point=True).test
    assert describe_working(roll_with(check, 9, 5).report.steps[0].terms) == [
        ("1d20", 9),
        ("Action point", 5),
        ("Ranks", 4),
        ("Wisdom", 2),
        ("Modifier", 1),
        ("Badly wounded", -2),
        ("Shaken", -2),
    ]


def test_a_trained_only_skill_needs_a_rank():
    assert (
        get_bonus(build_nsd20(skills={"computers": {"ranks": 1}}), "skill:computers")
        == 1
    )
    with pytest.raises(RuleError, match="Computers cannot be tried untrained"):
        build_attempt(build_nsd20(), "skill:computers")


def test_the_sheet_says_why_an_option_is_not_on_offer():
    pick = build_nsd20().get_picks()["skill:notice"]
    options = {field.key: field.default for field in pick.options}
    obstacles = pick.find_obstacles(options | {"threatened": True})
    assert {key: format_message(why) for key, why in obstacles.items()} == {
        "action_point": "No action points are left.",
        "take_10": "You cannot take 10 while threatened.",
        "take_20": "You cannot take 20 while threatened.",
    }


def test_an_action_point_needs_a_die():
    who = build_nsd20(points={"left": 1})
    with pytest.raises(RuleError, match="needs a d20"):
        build_attempt(who, "skill:notice", take_10=True, action_point=True)


def test_a_campaign_can_keep_the_better_die_which_is_then_the_natural():
    house = {"rules": {"action_die": "better"}}
    who = build_nsd20(SWORDSMAN, house=house, points={"left": 1}, weapons=[SWORD])
    attack = build_attempt(who, "weapon:sword", defence=15, action_point=True)
    assert roll_with(attack.test, 2, 20, 15, 3, 4).critical
    assert attack.cost == {"points.left": 0}


def test_melee_damage_adds_strength_and_ranged_damage_does_not():
    def get_damage(**weapon):
        who = build_nsd20(
            abilities={"strength": {"score": 16}}, weapons=[SWORD | weapon]
        )
        return roll_with(
            build_attempt(who, "weapon:sword", defence=1).test, 10, 4
        ).damage

    assert (
        get_damage(),
        get_damage(use="ranged"),
        get_damage(damage_is_total=True),
    ) == (8, 5, 5)


def test_with_no_defence_given_the_card_leaves_the_hit_to_the_gm():
    attack = build_attempt(build_nsd20(weapons=[SWORD]), "weapon:sword").test
    plain, threat = roll_with(attack, 19, 3), roll_with(attack, 20, 9, 3, 4)
    last = [result.report.steps[-1] for result in (plain, threat)]
    assert [(format_message(step.label), step.total) for step in last] == [
        ("If it hits", 4),
        ("If it is confirmed", 8),
    ]
    assert (plain.hit, threat.hit, threat.critical) == (None, True, None)
    assert "natural 20" in list_notes(threat)[0]


def test_an_empty_weapon_does_not_fire():
    who = build_nsd20(weapons=[SWORD | {"capacity": 6, "loaded": 0}])
    with pytest.raises(RuleError, match="has 0 loaded"):
        build_attempt(who, "weapon:sword")


def test_a_typed_skill_total_has_its_permanent_feats_in_it_already():
    def search(row, **options):
        who = build_nsd20(
            {"feat": "skill_mastery", "skill": "search"},
            {"feat": "benefit", "detail": "Badge"},
            "house:lucky",
            "visual_sweep",
            house={"feats": [{"name": "Lucky", "bonus": 1, "target": "skills"}]},
            benefit_points=[{"skill": "search", "points": 2}],
            skills={"search": row},
        )
        return get_bonus(who, "skill:search", **options)

    assert search({"ranks": 3}) == 3 + 4 + 2 + 1
    assert search({"ranks": 3, "total": 10}) == 10
    assert search({"total": 0}) == 0
    assert search({"total": 10}, **{"tick-visual_sweep": True}) == 14


@pytest.mark.parametrize(
    "target, typed, key, summed, total",
    [
        ("bonus:will", {"bonuses": {"will": {"total": 7}}}, "bonuses.will", 2, 7),
        ("defence", {"defence": {"total": 17}}, "defence", 12, 17),
        ("threshold", {"defence": {"threshold": 7}}, "thresholds", 2, 7),
    ],
)
def test_so_has_every_other_typed_total(target, typed, key, summed, total):
    house = {"feats": [{"name": "Tough", "bonus": 2, "target": target}]}
    assert (
        sum_terms(build_nsd20("house:tough", house=house).derive_values()[key].terms)
        == summed
    )
    published = build_nsd20("house:tough", house=house, **typed)
    assert sum_terms(published.derive_values()[key].terms) == total


def test_a_typed_attack_takes_neither_a_speciality_nor_the_unproficient_penalty():
    focus = {"feat": "attack_focus", "rank": 2, "detail": "Sword"}
    assert get_bonus(build_nsd20(focus, weapons=[SWORD]), "weapon:sword") == 2 - 4
    assert (
        get_bonus(build_nsd20(focus, weapons=[SWORD | {"total": 6}]), "weapon:sword")
        == 6
    )


def test_a_typed_defence_still_falls_when_stunned():
    who = build_nsd20(
        bonuses={"reflexes": {"total": 4}},
        defence={"total": 15},
        condition={"stunned": True},
    )
    assert get_shown(who, "defence") == "9"


def test_the_point_buy_counts_and_warns_but_never_blocks():
    who = build_nsd20(
        "dodge",
        abilities={"strength": {"score": 21}},
        bonuses={"will": {"base": 2}},
        skills={"swim": {"ranks": 5}},
        points={"bought": 3},
    )
    assert get_shown(who, "budget") == f"{11 + 2 + 2 + 1 + 3} / 70"
    assert list(map(format_message, who.list_warnings())) == [
        "Strength: 21 is over the usual 20."
    ]


def build_turn(*actions):
    turn = Turn()
    for action in actions:
        turn = turn.after(action)
    return turn


@pytest.mark.parametrize(
    "actions", [(STANDARD, MOVE), (MOVE, STANDARD), (MOVE, MOVE), (FULL,)]
)
def test_a_whole_turn_leaves_only_free_actions_and_the_step(actions):
    turn = build_turn(*actions, FREE, STEP, FREE)
    for action in (STANDARD, MOVE, FULL):
        with pytest.raises(RuleError, match="no room"):
            turn.after(action)


@pytest.mark.parametrize(
    "actions", [(STANDARD, STANDARD), (MOVE, FULL), (STANDARD, FULL)]
)
def test_these_do_not_fit_in_one_turn(actions):
    first, second = actions
    with pytest.raises(RuleError, match="no room"):
        build_turn(first, second)


def test_the_free_step_is_the_turns_only_movement():
    walked, stepped = Turn().after(MOVE, changes_place=True), build_turn(STEP)
    for turn, action in [(walked, STEP), (stepped, STEP), (stepped, MOVE)]:
        with pytest.raises(RuleError, match="no other movement"):
            turn.after(action, changes_place=True)


@pytest.mark.parametrize("state", [State.STUNNED, State.UNCONSCIOUS, State.DEAD])
def test_the_helpless_take_no_actions(state):
    with pytest.raises(RuleError, match="Not in this state"):
        Turn(Condition(frozenset({state}))).after(MOVE)


@pytest.mark.parametrize(
    "condition",
    [{}, {"badly_wounded": True}, {"badly_wounded": True, "fear": "shaken"}],
)
def test_every_pick_shows_the_bonus_that_it_rolls_with(condition):
    feat = {"name": "Ox", "bonus": 3, "target": "ability:strength"}
    who = build_nsd20(
        get_house_feat_key("ox"),
        house={"feats": {"ox": feat}},
        weapons=[SWORD],
        condition=condition,
    )
    hints = {key: pick.hint for key, pick in who.get_picks().items() if pick.hint}
    assert {key.partition(":")[0] for key in hints} == {
        "skill",
        "bonus",
        "weapon",
        "ability",
    }
    assert hints == {key: format_signed(get_bonus(who, key)) for key in hints}


@pytest.mark.parametrize(
    "details, warned", [(["Blades"], ["Blades"]), (["blade", "Guns"], []), ([], [])]
)
def test_a_proficiency_that_misses_its_weapon_is_pointed_out(details, warned):
    feats = [{"feat": "weapon_proficiency", "detail": each} for each in details]
    who = build_nsd20(*feats, weapons=[SWORD | {"type": "Blade"}])
    assert (
        re.findall("“(.+?)”", " ".join(map(format_message, who.list_warnings())))
        == warned
    )
