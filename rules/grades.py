"""How well a roll went, in terms that every system can be read in."""
from enum import Enum
from typing import Mapping

from rules.text import DisplayText, Message


class Grade(Enum):
    CRITICAL = "critical"
    SUCCESS = "success"
    PARTIAL = "partial"
    FAILURE = "failure"
    FUMBLE = "fumble"

    @property
    def is_success(self) -> bool:
        return self not in (Grade.FAILURE, Grade.FUMBLE)

    @property
    def label(self) -> DisplayText:
        return _NAMES[self]

    @property
    def plain(self) -> "Grade":
        return Grade.SUCCESS if self.is_success else Grade.FAILURE

    def choose(self, texts: Mapping[str, str]) -> str:
        """This grade's text or, without one, that of a plain success or failure."""
        return texts.get(self.value) or texts.get(self.plain.value) or ""


_NAMES = {
    Grade.CRITICAL: Message("Critical success"),
    Grade.SUCCESS: Message("Success"),
    Grade.PARTIAL: Message("Partial success"),
    Grade.FAILURE: Message("Failure"),
    Grade.FUMBLE: Message("Fumble"),
}
