"""Rolls parsed throws with the dice that the caller supplies, and shows the working."""
from dataclasses import dataclass, replace
from typing import Any, Callable, Sequence

from rules.dice.bounds import count_spare_dice
from rules.dice.expression import (
    ARITHMETIC,
    Brackets,
    Dice,
    Expression,
    Number,
    Signed,
    Throw,
)

# Given a number of sides, returns a face from 1 to that number.
DiceSource = Callable[[int], int]


@dataclass(frozen=True)
class Die:
    value: int
    dropped: bool = False
    exploded: bool = False
    hit: bool = False

    def serialize(self) -> dict[str, Any]:
        flags = {"dropped": self.dropped, "exploded": self.exploded, "hit": self.hit}
        return {"value": self.value, **{key: True for key in flags if flags[key]}}


# The expression from left to right, with each group of dice as it fell.
Working = list[str | list[Die]]


@dataclass(frozen=True)
class Result:
    working: Working
    total: int
    success: bool | None
    explosions_cut: bool

    def serialize(self) -> dict[str, Any]:
        working = [
            piece if isinstance(piece, str) else [die.serialize() for die in piece]
            for piece in self.working
        ]
        return {
            "working": working,
            "total": self.total,
            "success": self.success,
            "explosions_cut": self.explosions_cut,
        }


def roll(throws: Sequence[Throw], source: DiceSource) -> list[Result]:
    roller = _Roller(source, count_spare_dice(throws))
    return [roller.throw(throw) for throw in throws]


class _Roller:
    def __init__(self, source: DiceSource, explosions_left: int) -> None:
        self._source = source
        self._explosions_left = explosions_left
        self._explosions_cut = False

    def throw(self, throw: Throw) -> Result:
        self._explosions_cut = False
        total, working = self._evaluate(throw.expression)
        success = throw.target.is_met_by(total) if throw.target else None
        return Result(working, total, success, self._explosions_cut)

    def _evaluate(self, expression: Expression) -> tuple[int, Working]:
        if isinstance(expression, Number):
            return expression.value, [str(expression)]
        if isinstance(expression, Dice):
            return self._evaluate_dice(expression)
        if isinstance(expression, Brackets):
            value, working = self._evaluate(expression.operand)
            return value, ["(", *working, ")"]
        if isinstance(expression, Signed):
            value, working = self._evaluate(expression.operand)
            return ARITHMETIC[expression.sign](0, value), [expression.sign, *working]
        left, left_working = self._evaluate(expression.left)
        right, right_working = self._evaluate(expression.right)
        value = ARITHMETIC[expression.symbol](left, right)
        return value, [*left_working, expression.symbol, *right_working]

    def _evaluate_dice(self, dice: Dice) -> tuple[int, Working]:
        pool = [die for _ in range(dice.count) for die in self._draw(dice)]
        if dice.selection:
            standing = [index for index, die in enumerate(pool) if not die.dropped]
            kept_ranks = dice.selection.get_kept_ranks(len(standing))
            for rank, index in enumerate(sorted(standing, key=lambda i: pool[i].value)):
                pool[index] = replace(pool[index], dropped=rank not in kept_ranks)
        if dice.success:
            is_met_by = dice.success.is_met_by
            pool = [
                replace(die, hit=not die.dropped and is_met_by(die.value))
                for die in pool
            ]
            return sum(die.hit for die in pool), [pool]
        return sum(die.value for die in pool if not die.dropped), [pool]

    def _draw(self, dice: Dice) -> list[Die]:
        """One die, followed by its reroll and its explosions."""
        drawn = []
        face = self._source(dice.sides)
        if face == dice.reroll:
            drawn.append(Die(face, dropped=True))
            face = self._source(dice.sides)
        while dice.explodes and face == dice.sides:
            if not self._explosions_left:
                self._explosions_cut = True
                break
            self._explosions_left -= 1
            drawn.append(Die(face, exploded=True))
            face = self._source(dice.sides)
        return [*drawn, Die(face - 2 if dice.fate else face)]
