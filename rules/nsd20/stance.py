from dataclasses import dataclass, replace
from typing import Any

from rules.combat import CombatState
from rules.nsd20.condition import Condition
from rules.nsd20.turn import Action, Turn

# The field for each key of the JSON in the database and in exports. Keys never change.
_FIELDS_BY_KEY = {
    "taken": "taken",
    "has_changed_place": "has_changed_place",
    "power": "power",
    "has_second_shot": "has_second_shot",
    "has_riposted": "has_riposted",
    "has_exerted": "has_exerted",
    "aims_at": "aims_at",
    "has_just_aimed": "has_just_aimed",
    "dodges": "dodges",
    "has_feinted": "has_feinted",
    "rapid_rounds": "rapid_rounds",
    "startle_tries": "startle_tries",
}


@dataclass(frozen=True)
class Stance:
    """What lasts between one action and the next. Opponents go by their ids."""

    taken: tuple[str, ...] = ()
    has_changed_place: bool = False
    power: int = 0
    has_second_shot: bool = False
    has_riposted: bool = False
    has_exerted: bool = False
    aims_at: str = ""
    # Aim that was taken this turn holds through the next one, and no longer.
    has_just_aimed: bool = False
    dodges: str = ""
    has_feinted: str = ""
    rapid_rounds: int = 0
    startle_tries: int = 0

    @classmethod
    def deserialize(cls, memory: CombatState) -> "Stance":
        return cls(**{_FIELDS_BY_KEY[key]: value for key, value in memory.items()})

    def memory(self, **changes: Any) -> CombatState:
        stance = replace(self, **changes)
        return {key: getattr(stance, field) for key, field in _FIELDS_BY_KEY.items()}

    def turn(self, condition: Condition) -> Turn:
        return Turn(condition, tuple(map(Action, self.taken)), self.has_changed_place)

    def after(
        self, action: Action, condition: Condition, *, changes_place: bool = False
    ) -> "Stance":
        """Raises Refusal. Anything but a free action spoils the aim."""
        turn = self.turn(condition).after(action, changes_place=changes_place)
        return replace(
            self,
            taken=tuple(each.value for each in turn.taken if each != Action.FREE),
            has_changed_place=turn.has_changed_place,
            aims_at=self.aims_at if action == Action.FREE else "",
        )

    def clear_feint(self, target_id: str) -> "Stance":
        """A feint serves for one attack."""
        return replace(self, has_feinted="") if self.has_feinted == target_id else self

    def advance_turn(self) -> "Stance":
        return Stance(
            aims_at=self.aims_at if self.has_just_aimed else "",
            dodges=self.dodges,
            has_feinted=self.has_feinted,
            rapid_rounds=max(0, self.rapid_rounds - 1),
            startle_tries=self.startle_tries,
        )
