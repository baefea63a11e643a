"""Wounds and states, and what damage, effort and first aid do to them."""
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Collection, Iterable

from rules.explanation import RollReport, Step, Term, filter_nonzero
from rules.sheet_rules import Changes
from rules.text import DisplayText, Message, RuleError


class State(Enum):
    BADLY_WOUNDED = "badly_wounded"
    DISABLED = "disabled"
    DYING = "dying"
    DEAD = "dead"
    STUNNED = "stunned"
    UNCONSCIOUS = "unconscious"
    SHAKEN = "shaken"
    FRIGHTENED = "frightened"
    PANICKED = "panicked"
    TERRIFIED = "terrified"


NAMES: dict[State, DisplayText] = {
    State.BADLY_WOUNDED: Message("Badly wounded"),
    State.DISABLED: Message("Disabled"),
    State.DYING: Message("Dying"),
    State.DEAD: Message("Dead"),
    State.STUNNED: Message("Stunned"),
    State.UNCONSCIOUS: Message("Unconscious"),
    State.SHAKEN: Message("Shaken"),
    State.FRIGHTENED: Message("Frightened"),
    State.PANICKED: Message("Panicked"),
    State.TERRIFIED: Message("Terrified"),
}
TRACK = (State.BADLY_WOUNDED, State.DISABLED, State.DYING, State.DEAD)
FEAR = (State.SHAKEN, State.FRIGHTENED, State.PANICKED, State.TERRIFIED)
TICKED = (*TRACK, State.STUNNED, State.UNCONSCIOUS)
THRESHOLD_STEP = 5
COMES_WITH = {
    State.BADLY_WOUNDED: State.STUNNED,
    State.DISABLED: State.STUNNED,
    State.DYING: State.UNCONSCIOUS,
}


@dataclass(frozen=True)
class Condition:
    states: frozenset[State] = frozenset()
    wounds: int = 0
    dying_saves: int = 0
    # The CD of the save that frightened the character, for their second try.
    fear_dc: int | None = None

    @classmethod
    def read_from_sheet(cls, values: dict[str, Any]) -> "Condition":
        states = {state for state in TICKED if values[state.value]}
        states |= {state for state in FEAR if values["fear"] == state.value}
        numbers = values["wounds"], values["dying_saves"], values["fear_dc"]
        return cls(frozenset(states), *numbers)

    def convert_to_changes(self) -> Changes:
        values: dict[str, Any] = {state.value: state in self.states for state in TICKED}
        values |= {
            "fear": self.fear.value if self.fear else "",
            "fear_dc": self.fear_dc,
        }
        values |= {"wounds": self.wounds, "dying_saves": self.dying_saves}
        return {f"condition.{key}": value for key, value in values.items()}

    @property
    def fear(self) -> State | None:
        return next((stage for stage in reversed(FEAR) if stage in self.states), None)

    def changed(
        self, add: Iterable[State] = (), clear: Iterable[State] = ()
    ) -> "Condition":
        """Also the GM's way to heal and to kill: the rules have none of their own."""
        states = self.states.difference(clear).union(add)
        if State.DEAD in states:
            states -= {State.STUNNED, State.UNCONSCIOUS, State.DYING}
        saves = self.dying_saves if State.DYING in states else 0
        fear_dc = None if states.isdisjoint(FEAR) else self.fear_dc
        return replace(self, states=states, dying_saves=saves, fear_dc=fear_dc)

    def add_states(self, states: Collection[State]) -> "Condition":
        """Mark `states` with no damage. The dying also fall unconscious."""
        implied = [State.UNCONSCIOUS] if State.DYING in states else []
        replaced = FEAR if any(state in FEAR for state in states) else ()
        return self.changed([*states, *implied], clear=replaced)

    def require_not(self, *states: State) -> None:
        for state in states:
            if state in self.states:
                raise RuleError(
                    Message("Not in this state: {state}.", state=NAMES[state])
                )


def list_thresholds(first: int) -> list[int]:
    return [first + THRESHOLD_STEP * box for box in range(3)]


def take_damage(
    condition: Condition, damage: int, threshold: int
) -> tuple[Condition, RollReport]:
    condition.require_not(State.DEAD)
    terms = Term(damage, Message("Damage")), *filter_nonzero(
        Term(condition.wounds, Message("Wounds"))
    )
    limits = list_thresholds(threshold)
    target = Message("Thresholds {numbers}", numbers=" / ".join(map(str, limits)))
    step = Step(Message("Damage"), terms, target)
    reached = sum(step.total >= limit for limit in limits)
    notes: list[DisplayText] = []
    if not reached:
        after = replace(condition, wounds=condition.wounds + 1)
        outcome = Message("Wounded")
    else:
        box = next(box for box in TRACK[reached - 1 :] if box not in condition.states)
        if box != TRACK[reached - 1]:
            taken = NAMES[TRACK[reached - 1]]
            notes.append(
                Message("{state} was marked, so the next free box is.", state=taken)
            )
        after = condition.changed({box, COMES_WITH.get(box, box)})
        outcome = NAMES[box]  # type: ignore[assignment]
    return after, RollReport(
        Message("Damage"), "nsd20#damage", (step,), outcome, notes=tuple(notes)
    )


def apply_effort(condition: Condition) -> Condition:
    """The round after a strenuous action."""
    if State.DISABLED not in condition.states:
        return condition
    return condition.changed({State.DYING, State.UNCONSCIOUS})


def apply_lost_turn(condition: Condition) -> Condition:
    return condition.changed(clear={State.STUNNED})


def require_dying(condition: Condition) -> None:
    if State.DYING not in condition.states:
        raise RuleError(Message("The character is not dying."))


def stabilize(condition: Condition) -> Condition:
    """By a good save, by first aid or by an action point: all three end the same."""
    require_dying(condition)
    return condition.changed({State.UNCONSCIOUS, State.DISABLED}, clear={State.DYING})
