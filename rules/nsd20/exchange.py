"""One attack in a fight, through to the target's new state and any riposte."""
from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from rules.chance import Odds
from rules.combat import ActionResult, CombatState
from rules.consequences import Consequence, Consequences
from rules.dice.roller import DiceSource
from rules.explanation import RollReport, sum_terms
from rules.grades import Grade
from rules.nsd20 import manoeuvres
from rules.nsd20.attack import Attack, AttackResult
from rules.nsd20.condition import State, take_damage
from rules.nsd20.consequences import AVERAGE_DAMAGE, DAMAGE
from rules.nsd20.feats import FEATS
from rules.nsd20.fighter import Fighter
from rules.nsd20.weapons import UNARMED, Shot, Weapon
from rules.sheet_rules import Changes
from rules.text import Message, RuleError


def _apply_attack(
    attacker: Fighter, target: Fighter, result: AttackResult
) -> tuple[RollReport, Changes]:
    """The card's account of one blow, and what it does to the target's sheet."""
    hidden_parts = {
        "terms": attacker.has_hidden_stats,
        "target": target.has_hidden_stats,
    }
    report = result.report.redact_stats(**hidden_parts)
    if not result.hit:
        return report, {}
    threshold = sum_terms(target.scores.get_threshold())
    after, harm = take_damage(target.scores.condition, result.damage, threshold)
    harm = replace(harm, steps=(replace(harm.steps[0], label=target.name),))
    if any(hidden_parts.values()):
        harm = harm.redact_stats(**hidden_parts).hide_notes()
    effect = Message("{name}: {what}", name=target.name, what=harm.outcome)
    outcome = Message("{first}. {second}", first=report.outcome, second=effect)
    return (
        replace(report.concatenate(harm), outcome=outcome),
        after.convert_to_changes(),
    )


@dataclass(frozen=True)
class Exchange:
    attacker: Fighter
    target: Fighter
    weapon: Weapon
    shot: Shot
    attack: Attack
    # The attacker's, once this action is spent.
    memory: CombatState

    def roll(self, draw: DiceSource) -> ActionResult:
        attacker, target = self.attacker, self.target
        result = self.attack.roll(draw)
        report, harm = _apply_attack(attacker, target, result)
        title = Message(
            "{weapon} against {name}", weapon=report.title, name=target.name
        )
        nuance = Grade.CRITICAL if result.critical else None
        report = replace(report, title=title, nuance=nuance)
        sheets = {attacker.id: self.weapon.cost(self.shot), target.id: harm}
        memories = {attacker.id: self.memory}
        if riposte := self._build_riposte(result):
            answer, harm = _apply_attack(target, attacker, riposte.roll(draw))
            name = FEATS["riposte"].name
            first = replace(answer.steps[0], label=name)
            second = Message("{name}: {what}", name=name, what=answer.outcome)
            report = replace(
                report.concatenate(replace(answer, steps=(first, *answer.steps[1:]))),
                outcome=Message(
                    "{first}. {second}", first=report.outcome, second=second
                ),
            )
            sheets[attacker.id] |= harm
            stance = target.stance.clear_feint(attacker.id)
            memories[target.id] = stance.memory(has_riposted=True)
        return ActionResult(report, sheets, memories, self._get_consequences(result))

    def _get_consequences(self, result: AttackResult) -> Consequences:
        was_rolled = {Grade.SUCCESS: result.hit, Grade.CRITICAL: result.critical}
        return {
            grade: Consequence(
                DAMAGE if was_rolled[grade] else AVERAGE_DAMAGE,
                self.attack.calculate_damage(result, critical=grade == Grade.CRITICAL),
                self.target.id,
            )
            for grade in was_rolled
        }

    def _build_riposte(self, incoming: AttackResult) -> Attack | None:
        """With the first melee weapon on the sheet."""
        target = self.target
        # Nobody is made to take a swing that would leave them dying.
        if target.has(State.DISABLED):
            return None
        keys = (*target.scores.sheet["weapons"], UNARMED)
        weapons = (Weapon(target.scores, key) for key in keys)
        with suppress(RuleError):
            return manoeuvres.build_riposte_attack(
                next(weapon for weapon in weapons if weapon.is_melee),
                incoming,
                Shot(
                    self.attacker.get_defence_against(target),
                    power_attack=target.stance.power,
                ),
                by_dodge_target_in_melee=self.weapon.is_melee
                and target.stance.dodges == self.attacker.id,
                used_this_turn=target.stance.has_riposted,
            )
        return None

    def calculate_odds(self) -> Odds:
        return self.attack.calculate_odds()
