from enum import Enum

from rules.grades import Grade
from rules.text import DisplayText, Message


class Outcome(Enum):
    CRITICAL = "critical"
    FULL = "full"
    PARTIAL = "partial"
    SUCCESS = "success"
    AUTOMATIC = "automatic"
    FAILURE = "failure"
    FUMBLE = "fumble"
    IMPOSSIBLE = "impossible"

    @property
    def is_success(self) -> bool:
        return self not in (Outcome.FAILURE, Outcome.FUMBLE, Outcome.IMPOSSIBLE)


NAMES: dict[Outcome, DisplayText] = {
    Outcome.CRITICAL: Message("Critical success"),
    Outcome.FULL: Message("Full success"),
    Outcome.PARTIAL: Message("Partial success"),
    Outcome.SUCCESS: Message("Success"),
    Outcome.AUTOMATIC: Message("Automatic success"),
    Outcome.FAILURE: Message("Failure"),
    Outcome.FUMBLE: Message("Fumble"),
    Outcome.IMPOSSIBLE: Message("Impossible"),
}
NUANCES = {
    Outcome.CRITICAL: Grade.CRITICAL,
    Outcome.PARTIAL: Grade.PARTIAL,
    Outcome.FUMBLE: Grade.FUMBLE,
}
# The least total for each outcome of a narrative check. Below them, it fails.
BANDS = {Outcome.FULL: 18, Outcome.PARTIAL: 11}
LADDER: dict[int, DisplayText] = {
    0: Message("Common"),
    10: Message("Easy"),
    15: Message("Regular"),
    20: Message("Hard"),
    25: Message("Heroic"),
    30: Message("Epic"),
}
USUAL_DIFFICULTY = 15


def classify_outcome(
    natural: int | None, total: int, difficulty: int | None
) -> Outcome:
    if natural == 20:
        return Outcome.CRITICAL
    if natural == 1:
        return Outcome.FUMBLE
    bands = BANDS if difficulty is None else {Outcome.SUCCESS: difficulty}
    return next((name for name in bands if total >= bands[name]), Outcome.FAILURE)
