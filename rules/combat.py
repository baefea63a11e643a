"""A character in a fight. Here it only takes turns; a system can add rules."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, ClassVar, Sequence

from rules.chance import Odds
from rules.consequences import Consequence, Consequences
from rules.dice.roller import DiceSource
from rules.explanation import RollReport, Step, roll_term
from rules.initiative import Entrant
from rules.sheet_rules import Changes, Options, RollDefinition, SheetRules
from rules.text import DisplayText

# What a system remembers of a fighter for as long as the fight lasts, as plain JSON.
CombatState = dict[str, Any]


@dataclass(frozen=True)
class ActionResult:
    """What came of an action, by the id of each fighter that it touched."""

    report: RollReport
    sheets: dict[str, Changes] = field(default_factory=dict)
    memories: dict[str, CombatState] = field(default_factory=dict)
    consequences: Consequences = field(default_factory=dict)

    def roll(self, draw: DiceSource) -> ActionResult:
        return self

    def calculate_odds(self) -> Odds:
        return []


@dataclass(frozen=True)
class TurnStart:
    memory: CombatState
    changes: Changes = field(default_factory=dict)
    # What time has done, if the table should be told.
    report: RollReport | None = None
    is_lost: bool = False


@dataclass(frozen=True)
class Fighter:
    id: str
    name: str
    character: SheetRules
    memory: CombatState
    is_ally: bool
    # Whether its numbers are the GM's secret.
    has_hidden_stats: bool

    initiative_rule: ClassVar[str] = ""
    # What being in a fight does to the options of an ordinary check.
    threat: ClassVar[Options] = {}

    def build_entrant(self) -> Entrant:
        return Entrant(self.name, lambda draw: Step("", (roll_term(draw, 1, 20),)))

    @property
    def is_down(self) -> bool:
        """Out of the turn order, until someone helps."""
        return False

    @property
    def can_act(self) -> bool:
        return not self.is_down

    def start_turn(self) -> TurnStart:
        return TurnStart(self.memory)

    def reset_actions(self) -> CombatState:
        return self.memory

    def get_memory_after(self, consequence: Consequence) -> CombatState:
        """Return its memory once its own action is overruled to `consequence`."""
        return self.memory

    def list_remaining_actions(self) -> list[DisplayText]:
        return []

    def list_stances(self, others: Sequence[Fighter]) -> list[DisplayText]:
        """What anyone watching can see it doing."""
        return []

    def actions(self, others: Sequence[Fighter]) -> dict[str, RollDefinition]:
        """Their tests give Action results."""
        return {}
