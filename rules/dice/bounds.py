"""What a roll can come to, worked out before any die is drawn."""
from typing import Sequence

from rules.dice.errors import NotationError, Problem
from rules.dice.expression import (
    ARITHMETIC,
    Brackets,
    Dice,
    Expression,
    Number,
    Signed,
    Throw,
    iter_dice,
)
from rules.dice.limits import MAX_DICE, MAX_TOTAL


def count_spare_dice(throws: Sequence[Throw]) -> int:
    """How many dice the limit leaves for explosions."""
    return MAX_DICE - sum(
        dice.draws_before_explosions
        for throw in throws
        for dice in iter_dice(throw.expression)
    )


def check_limits(throws: Sequence[Throw]) -> None:
    if count_spare_dice(throws) < 0:
        raise NotationError(Problem.TOO_MANY_DICE, limit=MAX_DICE)
    for throw in throws:
        if not any(iter_dice(throw.expression)):
            raise NotationError(Problem.NO_DICE, text=str(throw))
        calculate_bounds(throw.expression)
        if throw.target:
            calculate_bounds(Number(throw.target.number))


def calculate_bounds(expression: Expression) -> tuple[int, int]:
    """A low and a high that hold every total. Refuses any step past the limit."""
    extremes = _list_extremes(expression)
    low, high = min(extremes), max(extremes)
    if max(-low, high) > MAX_TOTAL:
        raise NotationError(Problem.TOO_LARGE, limit=MAX_TOTAL)
    return low, high


def _list_extremes(expression: Expression) -> Sequence[int]:
    if isinstance(expression, Number):
        return [expression.value]
    if isinstance(expression, Dice):
        most = MAX_DICE if expression.explodes else expression.count
        if expression.success:
            return [0, most]
        return [-most, most] if expression.fate else [1, most * expression.sides]
    if isinstance(expression, Brackets):
        return calculate_bounds(expression.operand)
    if isinstance(expression, Signed):
        apply_sign = ARITHMETIC[expression.sign]
        return [apply_sign(0, bound) for bound in calculate_bounds(expression.operand)]
    combine = ARITHMETIC[expression.symbol]
    lefts = calculate_bounds(expression.left)
    rights = calculate_bounds(expression.right)
    return [combine(left, right) for left in lefts for right in rights]
