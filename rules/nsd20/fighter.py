"""An NSd20 character in a fight, and what the passing of turns does to it."""
from contextlib import suppress
from functools import cached_property
from typing import Sequence

from rules import combat
from rules.combat import CombatState, TurnStart
from rules.consequences import Consequence
from rules.explanation import RollReport, sum_terms
from rules.initiative import Entrant
from rules.nsd20 import turn
from rules.nsd20.check import Circumstance
from rules.nsd20.condition import NAMES, State, apply_effort, apply_lost_turn
from rules.nsd20.consequences import FEINT_LOST, FEINT_WON
from rules.nsd20.feats import FEATS
from rules.nsd20.scores import Scores
from rules.nsd20.stance import Stance
from rules.nsd20.turn import Action
from rules.text import DisplayText, Message, RuleError


class Fighter(combat.Fighter):
    initiative_rule = "nsd20#initiative"
    threat = {Circumstance.THREATENED.value: True}

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.character.house, self.character.sheet)

    @cached_property
    def stance(self) -> Stance:
        return Stance.deserialize(self.memory)

    def build_entrant(self) -> Entrant:
        check = self.scores.check("bonus:initiative")
        dexterity = self.scores.sheet["abilities"]["dexterity"]["score"]
        return Entrant(self.name, check.throw, dexterity, self.has_hidden_stats)

    def has(self, *states: State) -> bool:
        return not self.scores.condition.states.isdisjoint(states)

    @property
    def is_down(self) -> bool:
        return self.has(State.DEAD, State.UNCONSCIOUS)

    @property
    def can_act(self) -> bool:
        return not (self.is_down or self.has(State.STUNNED))

    def get_defence_against(self, attacker: "Fighter") -> int:
        terms = self.scores.get_defence(
            dodging=self.stance.dodges == attacker.id,
            aiming=bool(self.stance.aims_at),
            feinted=attacker.stance.has_feinted == self.id,
        )
        return sum_terms(terms)

    def start_turn(self) -> TurnStart:
        memory, condition = self.stance.advance_turn().memory(), self.scores.condition
        if self.stance.has_exerted and self.has(State.DISABLED):
            title = Message("{name} pays for the effort", name=self.name)
            report = RollReport(title, "nsd20#damage", outcome=NAMES[State.DYING])
            after = apply_effort(apply_lost_turn(condition))
        elif self.has(State.STUNNED):
            title = Message("{name} loses this turn, and the stun ends", name=self.name)
            report, after = RollReport(title, "nsd20#damage"), apply_lost_turn(
                condition
            )
        else:
            return TurnStart(memory)
        return TurnStart(memory, after.convert_to_changes(), report, is_lost=True)

    def reset_actions(self) -> CombatState:
        return self.stance.memory(taken=(), has_changed_place=False)

    def get_memory_after(self, consequence: Consequence) -> CombatState:
        if consequence.rule == FEINT_WON:
            return self.stance.memory(has_feinted=consequence.character_id)
        if consequence.rule == FEINT_LOST:
            return self.stance.clear_feint(consequence.character_id).memory()
        return self.memory

    def list_remaining_actions(self) -> list[DisplayText]:
        left: list[DisplayText] = (
            [Message("second shot")] if self.stance.has_second_shot else []
        )
        for action in (Action.STANDARD, Action.MOVE, Action.STEP):
            with suppress(RuleError):
                self.stance.after(action, self.scores.condition)
                left.append(turn.NAMES[action])
        return left

    def list_stances(self, others: Sequence[combat.Fighter]) -> list[DisplayText]:
        stance, names = self.stance, {other.id: other.name for other in others}
        shown: list[DisplayText] = []
        if stance.aims_at in names:
            shown.append(Message("Aims at {name}", name=names[stance.aims_at]))
        if stance.dodges in names:
            shown.append(Message("Dodges {name}", name=names[stance.dodges]))
        if stance.rapid_rounds:
            shown.append(FEATS["rapid_shot"].name)
        if stance.power and not self.has_hidden_stats:
            shown.append(FEATS["power_attack"].name)
        return [] if self.is_down else shown
