"""Runs every case file in cases/. docs/contributing.md gives the format."""
import json
from pathlib import Path

import pytest

from rules.contest import Contest
from rules.dice.parser import parse
from rules.dice.roller import roll
from rules.explanation import Term, sum_terms
from rules.fields import EffectDice
from rules.hipernova.check import Check
from rules.initiative import roll_initiative
from rules.nsd20.check import Circumstance
from rules.nsd20.condition import FEAR, State, take_damage
from rules.nsd20.fight_actions import ActingFighter
from rules.text import RuleError
from tests.rules.characters import build_attempt, build_nsd20
from tests.rules.loaded_dice import LoadedDice

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))
]


def run_notation(given, dice):
    (result,) = roll(parse(given.get("text", "")), dice)
    return {"total": result.total}


def run_hipernova_check(given, dice):
    is_impossible = given.get("difficulty") == "impossible"
    result = Check(
        Term(given.get("aptitude", 0), "aptitude"),
        difficulty=None if is_impossible else given.get("difficulty"),
        modifiers=tuple(Term(n, "modifier") for n in given.get("modifiers", ())),
        extra_dice=tuple(given.get("extra_dice", ())),
        advantages=given.get("advantages", 0),
        disadvantages=given.get("disadvantages", 0),
        is_impossible=is_impossible,
    ).roll(dice)
    return {"total": result.total, "outcome": result.outcome.value}


def build_condition(given, *feats, **sheet):
    """The NSd20 cases go through a whole sheet, as a player's rolls do."""
    condition = {
        "wounds": given.get("wounds"),
        "dying_saves": given.get("earlier_saves"),
    }
    for state in given.get("states", ()):
        condition |= {"fear": state} if State(state) in FEAR else {state: True}
    return build_nsd20(*feats, condition=condition, points={"left": 1}, **sheet)


def list_states(condition):
    return sorted(state.value for state in condition.states)


def check_of(given):
    pick, section, row = {
        "skill": ("skill:notice", "skills", "notice"),
        "ability": ("ability:strength", "abilities", "strength"),
        "save": ("bonus:will", "bonuses", "will"),
    }[given.get("kind", "skill")]
    who = build_condition(given, **{section: {row: {"total": given.get("score", 0)}}})
    flags = ["action_point", *(each.value for each in Circumstance)]
    options = {flag: given[flag] for flag in flags if flag in given}
    if given.get("take"):
        options[f"take_{given['take']}"] = True
    return build_attempt(who, pick, dc=given.get("dc"), **options).test


def run_nsd20_check(given, dice):
    result = check_of(given).roll(dice)
    return {"total": result.total, "success": result.success}


def run_opposed(given, dice):
    sides = zip(given["scores"], given.get("take", (None, None)))
    checks = tuple(check_of({"score": score, "take": take}) for score, take in sides)
    result = Contest(checks, ("first", "second"), "").roll(dice)
    return {"winner": result.winner, "rounds": result.rounds}


def run_initiative(given, dice):
    combatants = []
    for each in given["combatants"]:
        who = build_nsd20(
            bonuses={"initiative": {"total": each["initiative"]}},
            abilities={"dexterity": {"score": each["dexterity"]}},
        )
        combatants.append(ActingFighter("", "", who, {}, True, False).build_entrant())
    order, _report = roll_initiative(combatants, dice)
    return {"order": order}


def run_attack(given, dice):
    feats = ["power_attack", "double_tap"]
    if not given.get("unproficient"):
        feats.append({"feat": "weapon_proficiency", "detail": "gun"})
    damage = str(EffectDice(*given["damage"]))
    gun = {"name": "gun", "use": "ranged", "damage": damage, "semi_automatic": True}
    who = build_condition(
        given,
        *feats,
        abilities={"dexterity": {"total": given.get("dexterity_modifier", 0)}},
        bonuses={"attack": {"base": given.get("attack", 0)}},
        weapons=[gun],
    )
    sheet_keys = {"attack", "damage", "dexterity_modifier", "states", "unproficient"}
    options = {key: given[key] for key in given.keys() - sheet_keys}
    result = build_attempt(who, "weapon:gun", **options).test.roll(dice)
    return {"hit": result.hit, "critical": result.critical, "damage": result.damage}


def run_defence(given, dice):
    who = build_condition(
        given,
        bonuses={"reflexes": {"total": given.get("reflexes", 0)}},
        defence={"dodge": given.get("dodge"), "other": given.get("other")},
    )
    return {"defence": sum_terms(who.scores.get_defence())}


def run_damage(given, dice):
    before = build_condition(given).scores.condition
    after, _report = take_damage(before, given["damage"], given["threshold"])
    return {"wounds": after.wounds, "states": list_states(after)}


def run_dying_save(given, dice):
    who = build_condition(given, bonuses={"fortitude": {"total": given["fortitude"]}})
    return {
        "states": list_states(build_attempt(who, "dying").test.roll(dice).condition)
    }


def run_fear(given, dice):
    who = build_condition(given, bonuses={"will": {"total": given["will"]}})
    stage = build_attempt(who, "fear", dc=given["dc"]).test.roll(dice).stage
    return {"stage": stage and stage.value}


ADAPTERS = {
    "notation": run_notation,
    "hipernova.check": run_hipernova_check,
    "nsd20.check": run_nsd20_check,
    "nsd20.opposed": run_opposed,
    "nsd20.initiative": run_initiative,
    "nsd20.attack": run_attack,
    "nsd20.defence": run_defence,
    "nsd20.damage": run_damage,
    "nsd20.dying_save": run_dying_save,
    "nsd20.fear": run_fear,
}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    dice = LoadedDice(case["dice"])
    try:
        results = ADAPTERS[case["rule"]](case["given"], dice)
    except RuleError:
        results = {"refused": True}
    assert {key: results.get(key, "absent") for key in case["expect"]} == case["expect"]
    assert dice.left == []
