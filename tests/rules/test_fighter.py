"""What a fight remembers from one action to the next, and for how long."""
import pytest

from rules.nsd20.fight_actions import ActingFighter
from rules.text import RuleError, format_message
from tests.rules.characters import build_nsd20, roll_with

KNIFE = {"name": "Knife", "damage": "1d4", "total": 0}
GUN = {"name": "Gun", "use": "ranged", "damage": "1d6", "total": 0}
TOUGH = {"threshold": 50}


class Brawler:
    """Keeps a fighter's sheet and memory between actions, as a fight does."""

    def __init__(self, ring, name, *feats, **sheet):
        self.ring, self.name, self.memory = ring, name, {}
        sheet = {"weapons": [KNIFE, GUN], "defence": TOUGH} | sheet
        self.character = build_nsd20(*feats, **sheet)
        ring[name] = self

    @property
    def fighter(self):
        return ActingFighter(
            self.name, self.name, self.character, self.memory, False, False
        )

    @property
    def picks(self):
        others = [each.fighter for each in self.ring.values() if each is not self]
        return self.fighter.actions(others)

    @property
    def states(self):
        return [format_message(state) for state in self.character.list_states()]

    def change(self, changes):
        for path, value in changes.items():
            *parents, key = path.split(".")
            place = self.character.sheet
            for parent in parents:
                place = place[parent]
            place[key] = value
        self.character = type(self.character)(
            self.character.house, self.character.sheet
        )

    def perform_action(self, key, *faces, **options):
        pick = self.picks[key]
        chosen = {
            each.key: options.get(each.key, each.default) for each in pick.options
        }
        action_result = roll_with(pick.attempt(chosen).test, *faces)
        for name, changes in action_result.sheets.items():
            self.ring[name].change(changes)
        for name, memory in action_result.memories.items():
            self.ring[name].memory = memory
        return action_result.report

    def begin_next_turn(self):
        start = self.fighter.start_turn()
        self.memory = start.memory
        self.change(start.changes)
        return not start.is_lost

    def get_defence_against(self, other):
        return self.fighter.get_defence_against(other.fighter)


@pytest.fixture
def enter():
    ring = {}
    return lambda name, *feats, **sheet: Brawler(ring, name, *feats, **sheet)


def get_bonus(report):
    return report.steps[0].total - report.steps[0].natural


def test_a_turn_has_one_standard_action_and_one_move(enter):
    ana = enter("ana")
    enter("bruno")
    ana.perform_action("weapon:knife", 1)
    assert list(map(format_message, ana.fighter.list_remaining_actions())) == [
        "move action",
        "5-foot step",
    ]
    with pytest.raises(RuleError, match="no room"):
        ana.perform_action("weapon:knife", 1)
    ana.perform_action("move")
    assert ana.fighter.list_remaining_actions() == []
    ana.begin_next_turn()
    assert len(ana.fighter.list_remaining_actions()) == 3


def test_a_critical_doubles_the_dice_and_lands_in_the_same_step(enter):
    ana, bruno = enter("ana"), enter("bruno", defence={"threshold": 2})
    report = ana.perform_action("weapon:gun", 20, 10, 6, 6)
    assert format_message(report.outcome) == "Critical hit. bruno: Dying"
    assert bruno.fighter.is_down and bruno.character.get_death_save_key()


def test_a_stun_costs_one_turn_and_lowers_defence_until_then(enter):
    ana, bruno = enter("ana"), enter("bruno", defence={"threshold": 3})
    ana.perform_action("weapon:knife", 10, 3)
    assert (bruno.fighter.can_act, bruno.get_defence_against(ana)) == (False, 8)
    assert not bruno.begin_next_turn()
    assert (bruno.states, bruno.get_defence_against(ana)) == (["Badly wounded"], 10)
    assert bruno.begin_next_turn()


@pytest.mark.parametrize(
    "key, faces, options, pays",
    [
        ("weapon:knife", [1], {}, True),
        ("move", [], {"effort": True}, True),
        ("move", [], {}, False),
    ],
)
def test_the_disabled_pay_for_an_effort_next_round(enter, key, faces, options, pays):
    ana = enter("ana", condition={"disabled": True})
    enter("bruno")
    ana.perform_action(key, *faces, **options)
    assert ana.states == ["Disabled"]
    assert ana.begin_next_turn() is not pays
    assert ("Dying" in ana.states) is pays


def test_whoever_is_healed_meanwhile_does_not_pay(enter):
    ana = enter("ana", condition={"disabled": True})
    enter("bruno")
    ana.perform_action("weapon:knife", 1)
    ana.change({"condition.disabled": False})
    assert ana.begin_next_turn() and ana.states == []


@pytest.mark.parametrize("weapon, bonus", [("knife", 5), ("gun", 2)])
def test_aim_serves_for_the_next_turns_attack_only(enter, weapon, bonus):
    ana = enter("ana")
    enter("bruno")
    ana.perform_action("aim")
    assert list(map(format_message, ana.fighter.list_remaining_actions())) == [
        "5-foot step"
    ]
    for expected in (bonus, 0):
        ana.begin_next_turn()
        assert get_bonus(ana.perform_action(f"weapon:{weapon}", 1)) == expected


@pytest.mark.parametrize(
    "spoil, target",
    [
        (Brawler.begin_next_turn, "bruno"),
        (lambda ana: ana.perform_action("move"), "bruno"),
        (lambda ana: None, "carla"),
    ],
    ids=["waiting", "moving", "another target"],
)
def test_aim_is_spoilt(enter, spoil, target):
    ana = enter("ana")
    enter("bruno")
    enter("carla")
    ana.perform_action("aim", target="bruno")
    ana.begin_next_turn()
    spoil(ana)
    assert get_bonus(ana.perform_action("weapon:gun", 1, target=target)) == 0


@pytest.mark.parametrize("feats, defence", [((), 10), (("steady_aim",), 13)])
def test_aiming_costs_the_dodge_bonus_meanwhile(enter, feats, defence):
    ana, bruno = enter("ana", *feats, defence={"dodge": 3}), enter("bruno")
    ana.perform_action("aim")
    assert ana.get_defence_against(bruno) == defence
    ana.begin_next_turn()
    ana.perform_action("weapon:gun", 1)
    assert ana.get_defence_against(bruno) == 13


def test_dodge_is_free_and_holds_against_one_opponent_until_it_is_changed(enter):
    ana, *others = enter("ana", "dodge"), enter("bruno"), enter("carla")
    ana.perform_action("dodge", target="bruno")
    assert len(ana.fighter.list_remaining_actions()) == 3
    ana.begin_next_turn()
    assert [ana.get_defence_against(other) for other in others] == [14, 10]
    ana.perform_action("dodge", target="carla")
    assert [ana.get_defence_against(other) for other in others] == [10, 14]


@pytest.fixture
def fencers(enter):
    ana, bruno = enter("ana", "dodge", "riposte"), enter("bruno")
    ana.perform_action("dodge")
    return ana, bruno


def test_a_miss_in_melee_earns_one_riposte_a_turn(fencers):
    ana, bruno = fencers
    report = bruno.perform_action("weapon:knife", 13, 10, 2)
    assert format_message(report.outcome).endswith("Hit. bruno: Wounded")
    bruno.begin_next_turn()
    assert format_message(bruno.perform_action("weapon:knife", 13).outcome) == "Miss"
    ana.begin_next_turn()
    bruno.begin_next_turn()
    bruno.perform_action("weapon:knife", 13, 10, 2)
    assert bruno.states == ["Wounds: 2"]


@pytest.mark.parametrize(
    "key, faces, changes",
    [
        ("weapon:gun", [1], {}),
        ("weapon:knife", [14, 1], {}),
        ("weapon:knife", [1], {"condition.stunned": True}),
        ("weapon:knife", [1], {"condition.disabled": True}),
    ],
    ids=["a shot", "a hit", "stunned", "disabled"],
)
def test_there_is_no_riposte(fencers, key, faces, changes):
    ana, bruno = fencers
    ana.change(changes)
    assert "bruno" not in format_message(bruno.perform_action(key, *faces).outcome)


def test_a_riposte_uses_up_a_feint(fencers):
    ana, bruno = fencers
    bruno.change({"defence.dodge": 3})
    ana.perform_action("feint", 15, 5)
    assert bruno.perform_action("weapon:knife", 1, 10, 2) and bruno.states == [
        "Wounds: 1"
    ]
    assert bruno.get_defence_against(ana) == 13


def test_a_feint_opens_the_target_to_the_winners_next_attack_only(enter):
    ana, bruno = enter("ana"), enter("bruno", defence=TOUGH | {"dodge": 3})
    carla = enter("carla")
    ana.perform_action("feint", 5, 15, target="bruno")
    assert bruno.get_defence_against(ana) == 13
    ana.begin_next_turn()
    ana.perform_action("feint", 15, 5, target="bruno")
    ana.begin_next_turn()
    ana.perform_action("weapon:knife", 1, target="carla")
    assert (bruno.get_defence_against(ana), bruno.get_defence_against(carla)) == (
        10,
        13,
    )
    ana.begin_next_turn()
    assert ana.perform_action("weapon:knife", 10, 1, target="bruno").success
    assert bruno.get_defence_against(ana) == 13


def test_each_startle_makes_its_target_harder_to_startle(enter):
    ana, bruno = enter("ana", "startle"), enter("bruno")
    resistances = []
    for key in ("startle", "feint", "startle", "startle"):
        resistances.append(ana.perform_action(key, 20, 1).steps[1].total - 1)
        ana.begin_next_turn()
        bruno.begin_next_turn()
    assert resistances == [0, 0, 1, 2]


def test_power_attack_lasts_until_the_next_turn_and_so_marks_a_riposte(enter):
    bonuses = {"attack": {"base": 3}}
    ana = enter("ana", "power_attack", "dodge", "riposte", bonuses=bonuses)
    bruno = enter("bruno")
    ana.perform_action("dodge")
    report = ana.perform_action("weapon:knife", 13, 4, power_attack=3)
    assert [step.total for step in report.steps[:2]] == [10, 7]
    assert bruno.perform_action("weapon:knife", 1, 5).steps[1].total == 2
    ana.begin_next_turn()
    assert get_bonus(ana.perform_action("weapon:knife", 1)) == 0


def test_rapid_shot_gives_a_second_shot_for_as_many_rounds_as_dexterity(enter):
    sheet = {"abilities": {"dexterity": {"score": 14}}, "points": {"left": 1}}
    ana = enter("ana", "rapid_shot", **sheet)
    enter("bruno")
    ana.perform_action("rapid_shot")
    assert ana.character.sheet["points"]["left"] == 0
    for _round in range(2):
        shots = ana.perform_action(
            "weapon:gun", 1, rapid_shot=True
        ), ana.perform_action("weapon:gun", 1)
        assert list(map(get_bonus, shots)) == [-2, -2]
        for key in ("weapon:gun", "move"):
            with pytest.raises(RuleError, match="no room"):
                ana.perform_action(key)
        ana.begin_next_turn()
    assert "rapid_shot" not in {each.key for each in ana.picks["weapon:gun"].options}


def test_ammunition_runs_out_until_an_action_reloads_it(enter):
    ana = enter("ana", weapons=[GUN | {"capacity": 1}])
    enter("bruno")
    assert "reload:gun" not in ana.picks
    ana.perform_action("weapon:gun", 1)
    ana.begin_next_turn()
    with pytest.raises(RuleError):
        ana.perform_action("weapon:gun")
    ana.perform_action("reload:gun")
    assert ana.character.sheet["weapons"]["gun"]["loaded"] == 1
    ana.perform_action("weapon:gun", 1)
    assert "move action" not in map(
        format_message, ana.fighter.list_remaining_actions()
    )


def test_first_aid_stabilises_at_15(enter):
    ana = enter("ana")
    enter("carla")
    bruno = enter("bruno", condition={"dying": True, "unconscious": True})
    ana.perform_action("first_aid", 14)
    assert "Dying" in bruno.states
    ana.begin_next_turn()
    ana.perform_action("first_aid", 15)
    assert bruno.states == ["Disabled", "Unconscious"]
    assert "first_aid" not in ana.picks


def test_the_dead_are_no_target(enter):
    ana = enter("ana")
    enter("bruno", condition={"dead": True})
    assert "move" in ana.picks and "weapon:knife" not in ana.picks
