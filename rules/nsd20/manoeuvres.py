"""Rolls and feats with a procedure of their own."""
from dataclasses import replace
from typing import Any, Collection

from rules.contest import Contest
from rules.explanation import RollReport, Term, Terms, filter_nonzero, sum_terms
from rules.nsd20.attack import Attack, AttackResult
from rules.nsd20.check import Check, Kind
from rules.nsd20.condition import State
from rules.nsd20.feats import FEATS
from rules.nsd20.scores import Scores
from rules.nsd20.weapons import Shot, Weapon
from rules.sheet_rules import Changes
from rules.text import DisplayText, Message, RuleError

FIRST_AID_DC = INTUITION_DC = 15


def build_feint_check(
    attacker: Scores, *, startle: bool = False, **details: Any
) -> Check:
    """A standard action. Whoever loses to it has `Scores.defence(feinted=True)`."""
    if startle:
        attacker.require_feat("startle")
    check = attacker.check("skill:intimidate" if startle else "skill:bluff", **details)
    remark = Message(
        "If it wins, the next attack ignores the target's Reflexes and dodge."
    )
    label = FEATS["startle"].name if startle else Message("Feint")
    return replace(check, label=label, remarks=(remark,))


def build_startle_save(target: Scores, earlier_tries: int, **details: Any) -> Check:
    skills = [
        f"skill:{key}"
        for key in ("sense_motive", "intimidate")
        if key in target.house["skills"] and target.can_try(key)
    ]
    checks = [target.check(name, **details) for name in (*skills, "bonus:will")]
    best = max(checks, key=lambda check: sum_terms(check.all_terms))
    return replace(
        best,
        terms=best.terms
        + filter_nonzero(Term(earlier_tries, Message("Earlier tries"))),
    )


def build_feint_contest(
    attacker: Scores,
    target: Scores,
    names: tuple[DisplayText, DisplayText],
    *,
    startle: bool = False,
    earlier_tries: int = 0,
    **details: Any,
) -> Contest:
    if startle:
        resistance = build_startle_save(target, earlier_tries)
    else:
        resistance = target.check("skill:sense_motive")
    check = build_feint_check(attacker, startle=startle, **details)
    return Contest((check, resistance), names, "nsd20#feint")


def build_first_aid_check(
    medic: Scores,
    *,
    ticked: Collection[str] = (),
    extra: Terms = (),
    action_point: bool = False,
) -> Check:
    """On a success, the patient is `stabilised`. Anyone can try, on Wisdom."""
    has_skill = "medicine" in medic.house["skills"] and medic.can_try("medicine")
    terms = medic.skill("medicine") if has_skill else (medic.ability("wisdom"),)
    terms += medic.ticked("skill:medicine", ticked) + extra
    remark = Message("A success stabilises a dying character.")
    return medic.d20(
        Kind.SKILL,
        Message("First aid"),
        terms,
        action_point,
        dc=FIRST_AID_DC,
        remarks=(remark,),
    )


def build_intuition_check(character: Scores, **details: Any) -> tuple[Check, Changes]:
    character.require_feat("intuition")
    used = character.sheet["points"]["intuitions"]
    if used >= character.ability("wisdom").value:
        raise RuleError(Message("No uses of Intuition are left today."))
    remark = Message("On a success, the GM says whether you have a bad feeling.")
    check = character.check("bonus:will", dc=INTUITION_DC, remarks=(remark,), **details)
    return replace(check, label=FEATS["intuition"].name), {
        "points.intuitions": used + 1
    }


def start_rapid_shot(character: Scores) -> tuple[int, Changes]:
    """For how many rounds a full attack has a second shot, and what that costs."""
    character.require_feat("rapid_shot")
    character.condition.require_not(State.DEAD, State.UNCONSCIOUS, State.STUNNED)
    rounds = character.ability("dexterity").value
    if rounds < 1:
        raise RuleError(
            Message("It lasts as many rounds as your Dexterity modifier: none.")
        )
    return rounds, character.spend_action_point()


def build_rapid_shot_report(rounds: int) -> RollReport:
    notes = Message("An action point was spent."), Message(
        "Rounds: {rounds}.", rounds=rounds
    )
    return RollReport(FEATS["rapid_shot"].name, "nsd20#feats", notes=notes)


def build_riposte_attack(
    weapon: Weapon,
    incoming: AttackResult,
    shot: Shot,
    *,
    by_dodge_target_in_melee: bool,
    used_this_turn: bool = False,
) -> Attack:
    """A free attack. It uses the sheet as it was before the one that it answers."""
    weapon.owner.require_feat("riposte")
    weapon.owner.require_feat("dodge")
    if incoming.hit is not False or not by_dodge_target_in_melee:
        raise RuleError(Message("Your Dodge target must have missed you in melee."))
    if used_this_turn:
        raise RuleError(Message("You have riposted already this turn."))
    return weapon.attack(shot)


def can_sleep_in_armour(character: Scores) -> bool:
    return "endurance" in character.ranks
