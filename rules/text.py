"""Words that the engine hands over untranslated, for each reader to get in theirs."""
import re
import unicodedata
from itertools import pairwise
from typing import Any, Callable, Literal

Translate = Callable[[str], str]

# Matches every character that decomposes to combining marks, among others.
_MARK_RUN = re.compile(r"[\W\uff9e\uff9f]{32}")


def translatable(message: str) -> str:
    """Mark a message for the catalogue. Whoever shows it translates it."""
    return message


class Message(dict):
    """A translatable message and its values, as plain JSON that a log entry can hold.

    `template` is also the message's permanent id, since old log entries are translated
    by it. So a released template is never reworded: add a new one, and keep the old.
    """

    def __init__(self, template: str, **values: Any) -> None:
        super().__init__({"say": template, **values})


# A str is a user's own text, and is never translated.
DisplayText = Message | str


def format_message(words: Any, translate: Translate = str) -> str:
    if not isinstance(words, dict):
        return str(words)
    return re.sub(
        r"{(\w+)}",
        lambda match: format_message(words[match[1]], translate),
        translate(words["say"]),
    )


class RuleError(ValueError):
    """The rules do not allow it, for a reason that a player can read."""

    def __init__(self, reason: Message) -> None:
        super().__init__(format_message(reason))
        self.reason = reason


def normalize_text(form: Literal["NFC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize` in linear time.

    That function takes quadratic time to sort a run of combining marks. This one
    splits runs longer than any language uses, and sorts each slice.
    """
    bounds = [0, *(run.end() for run in _MARK_RUN.finditer(text)), len(text)]
    slices = (text[start:end] for start, end in pairwise(bounds))
    return "".join(unicodedata.normalize(form, piece) for piece in slices)


def normalize_name(name: str) -> str:
    """Names that differ only in case, accents or spacing are one name."""
    letters = normalize_text("NFKD", " ".join(name.split())).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def format_signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def normalize_signs(text: str) -> str:
    return text.replace("−", "-").replace("–", "-")
