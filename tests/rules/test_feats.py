"""Each of NSd20's feats, with it and without it."""
import pytest

from rules.explanation import sum_terms
from rules.nsd20 import manoeuvres
from rules.nsd20.feats import FEATS
from rules.nsd20.turn import Action
from rules.nsd20.weapons import Shot, Weapon
from rules.schema import SchemaError
from rules.text import RuleError
from tests.rules.characters import (
    build_attempt,
    build_nsd20,
    get_bonus,
    list_options,
    roll_with,
)

WEAPONS = [
    {
        "name": "Pistol",
        "type": "Firearms",
        "use": "ranged",
        "damage": "2d6",
        "range": 10,
        "capacity": 12,
        "semi_automatic": True,
    },
    {"name": "Revolver", "use": "ranged", "damage": "2d6", "feed": "loose"},
    {"name": "Javelin", "use": "thrown", "damage": "1d6", "range": 10},
    {"name": "Sword", "type": "Blades", "damage": "1d8"},
]
PISTOL, SWORD, UNARMED = "weapon:pistol", "weapon:sword", "weapon::unarmed"


def build_hero(*feats, **sheet):
    return build_nsd20(*feats, **{"weapons": WEAPONS} | sheet)


def calculate_gain(feat, pick, **options):
    """Compare with a hero who lacks `feat`, and so the options that it adds."""
    plain = build_hero()
    shared = {key: options[key] for key in options.keys() & list_options(plain, pick)}
    bonus_with_feat = get_bonus(build_hero(feat), pick, **options)
    return bonus_with_feat - get_bonus(plain, pick, **shared)


def build_ticks(feat):
    return {f"tick-{feat}": True}


def get_defence(who, **moment):
    return sum_terms(who.scores.get_defence(**moment))


def test_each_of_the_23_feats_has_a_test_here():
    tested = {key for key in FEATS for name in globals() if f"test_{key}_" in name}
    assert tested == set(FEATS) and len(FEATS) == 23


@pytest.mark.parametrize(
    "pick", ["skill:swim", "skill:athletics", "ability:constitution", "bonus:fortitude"]
)
def test_endurance_gives_4_against_fatigue(pick):
    assert calculate_gain("endurance", pick, **build_ticks("endurance")) == 4
    assert calculate_gain("endurance", pick) == 0


def test_endurance_lets_you_sleep_in_armour():
    assert manoeuvres.can_sleep_in_armour(build_hero("endurance").scores)
    assert not manoeuvres.can_sleep_in_armour(build_hero().scores)


def test_steady_aim_keeps_your_dodge_bonus_while_aiming():
    assert (
        get_defence(build_hero("steady_aim", defence={"dodge": 2}), aiming=True) == 12
    )
    assert get_defence(build_hero(defence={"dodge": 2}), aiming=True) == 10


def test_martial_arts_counts_as_armed_and_deals_1d4_plus_strength():
    strong = {"strength": {"score": 14}}
    trained = build_attempt(
        build_hero("martial_arts", abilities=strong), UNARMED, defence=1
    ).test
    brawler = build_attempt(build_hero(abilities=strong), UNARMED, defence=1).test
    assert calculate_gain("martial_arts", UNARMED) == 4
    assert (trained.dice_sides, roll_with(trained, 10, 3).damage) == (4, 3 + 2)
    assert (brawler.dice_sides, roll_with(brawler, 10, 3).damage) == (3, 3 - 1 + 2)


def test_startle_feints_with_intimidate():
    skills = {"intimidate": {"ranks": 6}, "bluff": {"ranks": 1}}
    assert get_bonus(build_hero("startle", skills=skills), "startle") == 6
    assert get_bonus(build_hero(skills=skills), "feint") == 1
    assert "startle" not in build_hero().get_picks()
    with pytest.raises(RuleError, match="Startle"):
        manoeuvres.build_feint_check(build_hero().scores, startle=True)


@pytest.mark.parametrize("scores", [(5, 1, 2), (1, 5, 2), (1, 2, 5)])
def test_startle_is_resisted_with_the_best_of_three_plus_earlier_tries(scores):
    sense, intimidate, will = ({"total": score} for score in scores)
    target = build_hero(
        skills={"sense_motive": sense, "intimidate": intimidate}, bonuses={"will": will}
    )
    assert get_bonus(target, "resist_startle") == 5
    assert get_bonus(target, "resist_startle", earlier_tries=2) == 7


def test_power_attack_trades_attack_for_damage():
    def roll_blow(*feats, **options):
        who = build_hero(*feats, bonuses={"attack": {"base": 3}})
        result = roll_with(build_attempt(who, SWORD, defence=1, **options).test, 15, 6)
        return result.report.steps[0].total, result.damage

    assert roll_blow() == (14, 6)
    assert "power_attack" not in list_options(build_hero(), SWORD)
    assert roll_blow("power_attack", power_attack=3) == (14 - 3, 6 + 3)


def test_power_attack_trades_at_most_5():
    who = build_hero("power_attack", bonuses={"attack": {"base": 9}})
    with pytest.raises(RuleError, match="at most 5"):
        build_attempt(who, SWORD, power_attack=6)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_attractive_gives_4_a_rank_on_bluff_and_diplomacy(rank):
    feat, tick = {"feat": "attractive", "rank": rank}, build_ticks("attractive")
    assert calculate_gain(feat, "skill:bluff", **tick) == 4 * rank
    assert calculate_gain(feat, "skill:diplomacy", **tick) == 4 * rank
    assert "tick-attractive" not in list_options(build_hero(feat), "skill:intimidate")
    assert calculate_gain(feat, "skill:intimidate") == 0
    assert calculate_gain(feat, "skill:bluff") == 0


def test_visual_sweep_gives_4_on_search_nearby():
    assert (
        calculate_gain("visual_sweep", "skill:search", **build_ticks("visual_sweep"))
        == 4
    )
    assert calculate_gain("visual_sweep", "skill:search") == 0


def test_benefit_spreads_up_to_4_points_over_skills():
    feat = {"feat": "benefit", "detail": "Noble birth"}
    points = [{"skill": "diplomacy", "points": 3}, {"skill": "pilot", "points": 1}]
    noble = build_hero(feat, benefit_points=points)
    assert (get_bonus(noble, "skill:diplomacy"), get_bonus(noble, "skill:pilot")) == (
        3,
        1,
    )
    with pytest.raises(SchemaError, match="needs the feat"):
        build_hero(benefit_points=points)
    with pytest.raises(SchemaError, match="At most"):
        build_hero(feat, benefit_points=[*points, {"skill": "swim", "points": 1}])


def test_surgery_removes_the_penalty_for_operating():
    assert get_bonus(build_hero(), "skill:medicine", **build_ticks("surgery")) == -4
    assert (
        get_bonus(build_hero("surgery"), "skill:medicine", **build_ticks("surgery"))
        == 0
    )
    assert calculate_gain("surgery", "skill:medicine") == 0


def test_weapon_proficiency_removes_the_penalty_for_its_type_only():
    feat = {"feat": "weapon_proficiency", "detail": " fírearms"}
    assert get_bonus(build_hero(), PISTOL) == get_bonus(build_hero(feat), SWORD) == -4
    assert get_bonus(build_hero(feat), PISTOL) == 0


def test_unarmed_proficiency_removes_the_penalty_for_bare_hands():
    assert (
        get_bonus(build_hero(), UNARMED)
        == get_bonus(build_hero("unarmed_proficiency"), SWORD)
        == -4
    )
    assert get_bonus(build_hero("unarmed_proficiency"), UNARMED) == 0


def test_riposte_answers_the_dodge_targets_miss_once_a_turn():
    incoming = build_attempt(build_hero(), SWORD, defence=10).test
    miss, hit = roll_with(incoming, 2), roll_with(incoming, 19, 1)

    def roll_answer(who, blow=miss, by_target=True, **moment):
        sword, shot = Weapon(who.scores, "sword"), Shot(defence=10)
        return manoeuvres.build_riposte_attack(
            sword, blow, shot, by_dodge_target_in_melee=by_target, **moment
        )

    duellist = build_hero("dodge", "riposte")
    assert roll_with(roll_answer(duellist), 14, 5).damage == 5
    with pytest.raises(RuleError, match="Quick riposte"):
        roll_answer(build_hero("dodge"))
    with pytest.raises(RuleError, match="must have missed"):
        roll_answer(duellist, hit)
    with pytest.raises(RuleError, match="Dodge target"):
        roll_answer(duellist, by_target=False)
    with pytest.raises(RuleError, match="already"):
        roll_answer(duellist, used_this_turn=True)


@pytest.mark.parametrize("weapon, increment", [(PISTOL, 15), ("weapon:javelin", 20)])
def test_far_shot_lengthens_the_range_increment(weapon, increment):
    def get_penalty(who, distance):
        return get_bonus(who, weapon, distance=distance) - get_bonus(who, weapon)

    assert [get_penalty(build_hero(), metres) for metres in (9, 10, 30)] == [0, -2, -6]
    assert get_penalty(build_hero("far_shot"), increment - 1) == 0
    assert get_penalty(build_hero("far_shot"), increment) == -2


def test_double_tap_spends_two_rounds_and_2_to_hit_for_one_more_die():
    double = build_attempt(build_hero("double_tap"), PISTOL, defence=1, double_tap=True)
    assert "double_tap" not in list_options(build_hero(), PISTOL)
    single = build_attempt(build_hero(), PISTOL, defence=1)
    assert calculate_gain("double_tap", PISTOL, double_tap=True) == -2
    assert roll_with(double.test, 15, 1, 2, 3).damage == 6
    assert roll_with(single.test, 15, 1, 2).damage == 3
    assert double.cost == {"weapons.pistol.loaded": 10}
    assert single.cost == {"weapons.pistol.loaded": 11}


def test_double_tap_needs_a_semi_automatic_with_two_rounds():
    with pytest.raises(RuleError, match="semi-automatic"):
        build_attempt(build_hero("double_tap"), "weapon:revolver", double_tap=True)
    nearly_empty = build_hero("double_tap", weapons=[WEAPONS[0] | {"loaded": 1}])
    with pytest.raises(RuleError, match="has 1 loaded, and this needs 2"):
        build_attempt(nearly_empty, PISTOL, double_tap=True)


@pytest.mark.parametrize("is_elusive, penalty", [(False, -4), (True, -8)])
def test_precise_shot_makes_firing_into_melee_4_easier(is_elusive, penalty):
    shot = {"into_melee": True, "elusive_target": is_elusive}
    assert (
        get_bonus(build_hero(), PISTOL, **shot) - get_bonus(build_hero(), PISTOL)
        == penalty
    )
    assert calculate_gain("precise_shot", PISTOL, **shot) == 4
    assert calculate_gain("precise_shot", PISTOL) == 0


def test_rapid_shot_costs_a_point_and_2_to_hit_for_dexterity_rounds():
    quick = {"abilities": {"dexterity": {"score": 16}}, "points": {"left": 2}}
    started = manoeuvres.start_rapid_shot(build_hero("rapid_shot", **quick).scores)
    assert started == (3, {"points.left": 1})
    assert calculate_gain("rapid_shot", PISTOL, rapid_shot=True) == -2
    with pytest.raises(RuleError, match="Rapid shot"):
        manoeuvres.start_rapid_shot(build_hero(**quick).scores)
    with pytest.raises(RuleError, match="ranged"):
        build_attempt(build_hero("rapid_shot", **quick), SWORD, rapid_shot=True)


def test_empathy_gives_2_on_six_skills_after_watching():
    skills = [
        key for key in build_hero().house["skills"] if build_hero().scores.can_try(key)
    ]
    gains = {
        k: calculate_gain("empathy", f"skill:{k}", **build_ticks("empathy"))
        for k in skills
        if "tick-empathy" in list_options(build_hero("empathy"), f"skill:{k}")
    }
    six = "bluff diplomacy handle_animal intimidate perform sense_motive".split()
    assert gains == dict.fromkeys(six, 2)
    assert calculate_gain("empathy", "skill:bluff") == 0


@pytest.mark.parametrize("rank", [1, 4])
def test_attack_focus_gives_1_a_rank_with_the_named_weapon(rank):
    feat = {"feat": "attack_focus", "rank": rank, "detail": "sword"}
    assert (calculate_gain(feat, SWORD), calculate_gain(feat, PISTOL)) == (rank, 0)


def test_attack_focus_on_a_move_is_a_tick_box():
    feat = {"feat": "attack_focus", "rank": 2, "detail": "Charge"}
    (tick,) = list_options(build_hero(feat), SWORD) - list_options(build_hero(), SWORD)
    assert (
        calculate_gain(feat, SWORD),
        calculate_gain(feat, SWORD, **{tick: True}),
    ) == (0, 2)


def test_dodge_gives_4_defence_against_one_opponent():
    assert get_defence(build_hero("dodge"), dodging=True) == 14
    assert (
        get_defence(build_hero("dodge"))
        == get_defence(build_hero(), dodging=True)
        == 10
    )


def test_intuition_is_a_will_save_at_15_as_often_as_wisdom_allows():
    wise = {"wisdom": {"score": 14}}
    hunch = build_attempt(build_hero("intuition", abilities=wise), "intuition")
    assert [roll_with(hunch.test, face).success for face in (12, 13)] == [False, True]
    assert hunch.cost == {"points.intuitions": 1}
    assert "intuition" not in build_hero(abilities=wise).get_picks()
    spent = build_hero("intuition", abilities=wise, points={"intuitions": 2})
    with pytest.raises(RuleError, match="No uses"):
        build_attempt(spent, "intuition")


def test_skill_mastery_gives_4_on_one_skill_or_2_on_two():
    one = {"feat": "skill_mastery", "skill": "pilot"}
    two = one | {"second_skill": "swim"}
    assert (calculate_gain(one, "skill:pilot"), calculate_gain(one, "skill:swim")) == (
        4,
        0,
    )
    assert (calculate_gain(two, "skill:pilot"), calculate_gain(two, "skill:swim")) == (
        2,
        2,
    )


def test_skill_mastery_is_not_training():
    who = build_hero({"feat": "skill_mastery", "skill": "computers"})
    with pytest.raises(RuleError, match="untrained"):
        build_attempt(who, "skill:computers")


@pytest.mark.parametrize(
    "weapon, is_adjacent, plain, improved",
    [(SWORD, False, 5, 10), (PISTOL, True, 5, 10), (PISTOL, False, 2, 4)],
)
def test_improved_aim_doubles_what_aiming_gives(weapon, is_adjacent, plain, improved):
    def get_aim(who):
        options = {"adjacent": True} if is_adjacent else {}
        return get_bonus(who, weapon, aimed=True, **options) - get_bonus(who, weapon)

    assert (get_aim(build_hero()), get_aim(build_hero("improved_aim"))) == (
        plain,
        improved,
    )


@pytest.mark.parametrize(
    "weapon, plain, quick",
    [
        ("pistol", Action.MOVE, Action.FREE),
        ("revolver", Action.FULL_ROUND, Action.MOVE),
    ],
)
def test_quick_reload_is_one_step_faster(weapon, plain, quick):
    assert Weapon(build_hero().scores, weapon).get_reload_action() == plain
    assert (
        Weapon(build_hero("quick_reload").scores, weapon).get_reload_action() == quick
    )


@pytest.mark.parametrize("is_situational, unticked", [(False, 3), (True, 0)])
def test_a_campaigns_own_feat_is_always_on_or_a_tick_box(is_situational, unticked):
    feat = {"name": "Ace", "bonus": 3, "target": "skill:pilot"}
    house = {"feats": [feat | {"situational": is_situational}]}
    ace = build_hero("house:ace", house=house)
    assert get_bonus(ace, "skill:pilot") == unticked
    assert ("tick-house:ace" in list_options(ace, "skill:pilot")) == is_situational
    ticks = build_ticks("house:ace") if is_situational else {}
    assert get_bonus(ace, "skill:pilot", **ticks) == 3
    plain = build_hero(house=house)
    assert "tick-house:ace" not in list_options(plain, "skill:pilot")
    assert get_bonus(plain, "skill:pilot") == 0


def test_a_feat_listed_twice_counts_once():
    twice = build_hero("visual_sweep", "visual_sweep")
    assert get_bonus(twice, "skill:search", **build_ticks("visual_sweep")) == 4


@pytest.mark.parametrize(
    "row, path",
    [
        ({"feat": "attractive", "rank": 4}, "feats.attractive.rank"),
        ({"feat": "weapon_proficiency"}, "feats.weapon_proficiency.detail"),
        ({"feat": "skill_mastery"}, "feats.skill_mastery.skill"),
    ],
)
def test_a_feat_needs_a_rank_that_exists_and_its_choice(row, path):
    with pytest.raises(SchemaError) as invalid:
        build_hero(row)
    assert list(invalid.value.problems) == [path]
