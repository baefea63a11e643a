"""What a character can still do in a round."""
from dataclasses import dataclass, replace
from enum import Enum

from rules.nsd20.condition import Condition, State
from rules.text import DisplayText, Message, RuleError


class Action(Enum):
    FREE = "free"
    STEP = "step"
    MOVE = "move"
    STANDARD = "standard"
    FULL_ROUND = "full_round"


NAMES: dict[Action, DisplayText] = {
    Action.FREE: Message("free action"),
    Action.STEP: Message("5-foot step"),
    Action.MOVE: Message("move action"),
    Action.STANDARD: Message("standard action"),
    Action.FULL_ROUND: Message("full-round action"),
}
# In halves of a round.
_LENGTH = {Action.MOVE: 1, Action.STANDARD: 1, Action.FULL_ROUND: 2}


@dataclass(frozen=True)
class Turn:
    condition: Condition = Condition()
    taken: tuple[Action, ...] = ()
    # A move action may be drawing a weapon, which leaves the free step.
    has_changed_place: bool = False

    def after(self, action: Action, *, changes_place: bool = False) -> "Turn":
        changes_place = changes_place or action == Action.STEP
        self._check(action, changes_place)
        moved = self.has_changed_place or changes_place
        return replace(self, taken=(*self.taken, action), has_changed_place=moved)

    def _check(self, action: Action, changes_place: bool) -> None:
        self.condition.require_not(State.DEAD, State.UNCONSCIOUS, State.STUNNED)
        if sum(_LENGTH.get(each, 0) for each in (*self.taken, action)) > 2 or (
            action == Action.STANDARD and action in self.taken
        ):
            raise RuleError(
                Message("This turn has no room for a {action}.", action=NAMES[action])
            )
        if (action == Action.STEP and self.has_changed_place) or (
            changes_place and Action.STEP in self.taken
        ):
            raise RuleError(
                Message("The free step is for a turn with no other movement.")
            )
