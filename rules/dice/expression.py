"""What a notation means, as immutable values. `str()` gives the notation back."""
from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import Callable, Iterator, Union

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


@dataclass(frozen=True)
class Target:
    comparison: str
    number: int

    def is_met_by(self, value: int) -> bool:
        return COMPARISONS[self.comparison](value, self.number)

    def __str__(self) -> str:
        return f"{self.comparison} {self.number}"


@dataclass(frozen=True)
class Selection:
    """Which dice count: `kh`, `kl`, `dh` or `dl` and a number, or the middle one."""

    code: str
    number: int

    def get_kept_ranks(self, rolled: int) -> range:
        """The places that count, among `rolled` dice sorted from low to high."""
        return {
            "kh": range(rolled - self.number, rolled),
            "kl": range(self.number),
            "dh": range(rolled - self.number),
            "dl": range(self.number, rolled),
            "middle": range(1, 2),
        }[self.code]


MIDDLE = Selection("middle", 1)


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    fate: bool = False
    reroll: int | None = None
    explodes: bool = False
    selection: Selection | None = None
    success: Target | None = None

    @property
    def draws_before_explosions(self) -> int:
        return self.count * (1 if self.reroll is None else 2)

    def __str__(self) -> str:
        if self.selection == MIDDLE:
            return f"1o3d{self.sides}"
        text = f"{self.count}d{'F' if self.fate else self.sides}"
        if self.reroll is not None:
            text += f"ro{self.reroll}"
        if self.explodes:
            text += "!"
        if self.selection:
            text += f"{self.selection.code}{self.selection.number}"
        if self.success:
            text += f"cs{self.success.comparison}{self.success.number}"
        return text


@dataclass(frozen=True)
class Number:
    value: int

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Signed:
    sign: str
    operand: Expression

    def __str__(self) -> str:
        return f"{self.sign}{self.operand}"


@dataclass(frozen=True)
class Brackets:
    operand: Expression

    def __str__(self) -> str:
        return f"({self.operand})"


@dataclass(frozen=True)
class Operation:
    left: Expression
    symbol: str
    right: Expression

    def __str__(self) -> str:
        return f"{self.left}{self.symbol}{self.right}"


Expression = Union[Dice, Number, Signed, Brackets, Operation]


@dataclass(frozen=True)
class Throw:
    """One of the comma-separated rolls in a notation."""

    expression: Expression
    target: Target | None = None

    def __str__(self) -> str:
        target = f" {self.target}" if self.target else ""
        return f"{self.expression}{target}"


def iter_dice(expression: Expression) -> Iterator[Dice]:
    if isinstance(expression, Dice):
        yield expression
    elif isinstance(expression, Operation):
        yield from iter_dice(expression.left)
        yield from iter_dice(expression.right)
    elif not isinstance(expression, Number):
        yield from iter_dice(expression.operand)
