"""What each grade of a roll does, as plain data, so that overruling needs no die."""
from dataclasses import dataclass

from rules.grades import Grade


@dataclass(frozen=True)
class Consequence:
    # A key that the system's `Character.apply_consequence` knows.
    rule: str
    # The rule's parameter, such as the damage.
    amount: int = 0
    # Empty for the character who rolled.
    character_id: str = ""


Consequences = dict[Grade, Consequence]


def get_consequence(
    consequences: Consequences, grade: Grade | None
) -> Consequence | None:
    """Return that of `grade` or, without one, that of a plain success or failure."""
    if grade is None:
        return None
    return consequences.get(grade) or consequences.get(grade.plain)
