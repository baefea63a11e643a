from enum import Enum

from rules.text import Message, RuleError, translatable


class Problem(Enum):
    """Why a notation is refused. Each value is a message for the player."""

    EMPTY = translatable("Type some dice, such as 1d20+3.")
    TOO_LONG = translatable("A roll takes at most {limit} characters.")
    UNEXPECTED = translatable(
        "“{text}” is not understood here. Join dice and numbers with + - * or /, "
        "and put words in the reason."
    )
    UNFINISHED = translatable("The roll stops short: a number or a bracket is missing.")
    NO_SIDES = translatable("“{text}” needs a number of sides, as in 3d6.")
    BARE_KEEP = translatable(
        "“k” is ambiguous: write “kh” to keep the highest or “kl” to keep the lowest."
    )
    NO_DICE = translatable("“{text}” rolls no dice.")
    BAD_SIDES = translatable("A die has from 1 to {limit} sides.")
    TOO_MANY_DICE = translatable("A roll takes at most {limit} dice, rerolls included.")
    TOO_DEEP = translatable("Brackets go at most {limit} levels deep.")
    TOO_LARGE = translatable("The total could go beyond {limit}.")
    BAD_KEEP = translatable(
        "“{text}” must keep at least one die, and no more than were rolled."
    )
    ALWAYS_EXPLODES = translatable("A one-sided die would explode for ever.")
    NO_SUCH_FACE = translatable("“{text}” names a face that the die does not have.")
    REPEATED_OPTION = translatable("“{text}” repeats an option of these dice.")
    FATE_OPTION = translatable("Fate dice neither explode nor are rolled again.")
    BAD_DIVISOR = translatable("Divide only by a fixed number other than zero.")
    ADJUSTS_SEVERAL = translatable(
        "With several rolls at once, write each modifier and target in the notation."
    )
    TWO_TARGETS = translatable(
        "The notation has a target already: remove it, or empty the difficulty."
    )


class NotationError(RuleError):
    """A refusal, with its cause and, where it has one, its place (from 1)."""

    def __init__(
        self, problem: Problem, place: int | None = None, **details: str | int
    ) -> None:
        reason = Message(problem.value, **details)
        if place:
            reason = Message("{cause} (Character {place}.)", cause=reason, place=place)
        super().__init__(reason)
        self.problem = problem
        self.place = place
