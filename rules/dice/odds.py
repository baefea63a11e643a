"""The exact distribution of a notation's total, where it is quick to work out."""
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from operator import add
from typing import Any

from rules.chance import (
    Chances,
    combine_chances,
    get_die_chances,
    make_certain,
    map_chances,
    sum_weights,
)
from rules.dice.expression import ARITHMETIC, Brackets, Dice, Expression, Number, Signed

# Fraction operations: about a tenth of a second.
MAX_WORK = 20_000


class _TooComplex(Exception):
    pass


def calculate_distribution(expression: Expression) -> Chances[int]:
    """Empty for exploding dice, and for more dice than a player would wait for."""
    try:
        return _Calculator().calculate_totals(expression)
    except _TooComplex:
        return {}


class _Calculator:
    work_left = MAX_WORK

    def calculate_totals(self, expression: Expression) -> Chances[int]:
        if isinstance(expression, Number):
            return make_certain(expression.value)
        if isinstance(expression, Dice):
            return self._calculate_pool(expression)
        if isinstance(expression, Brackets):
            return self.calculate_totals(expression.operand)
        if isinstance(expression, Signed):
            left, symbol = make_certain(0), expression.sign
            right = self.calculate_totals(expression.operand)
        else:
            left, symbol = self.calculate_totals(expression.left), expression.symbol
            right = self.calculate_totals(expression.right)
        self._spend(len(left) * len(right))
        return combine_chances(left, right, ARITHMETIC[symbol])

    def _calculate_pool(self, dice: Dice) -> Chances[int]:
        if dice.explodes:
            raise _TooComplex
        self._spend(dice.sides)
        faces = map_chances(
            get_die_chances(dice.sides), lambda face: face - 2 * dice.fate
        )
        if dice.reroll:
            again = Fraction(1, dice.sides)
            faces = {f: p * (again + (f != dice.reroll)) for f, p in faces.items()}
        worth: Any = dice.success.is_met_by if dice.success else int
        if not dice.selection:
            totals = make_certain(0)
            one = map_chances(faces, lambda face: int(worth(face)))
            for _ in range(dice.count):
                self._spend(len(totals) * len(one))
                totals = combine_chances(totals, one, add)
            return totals
        self._spend(comb(dice.sides + dice.count - 1, dice.count) * dice.count)
        kept = dice.selection.get_kept_ranks(dice.count)
        return sum_weights(
            (sum(worth(hand[rank]) for rank in kept), _calculate_chance(hand, faces))
            for hand in combinations_with_replacement(sorted(faces), dice.count)
        )

    def _spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise _TooComplex


def _calculate_chance(hand: tuple[int, ...], faces: Chances[int]) -> Fraction:
    orders = factorial(len(hand)) // prod(map(factorial, Counter(hand).values()))
    return Fraction(orders * prod(faces[face] for face in hand))
