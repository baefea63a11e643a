"""From typed text to throws. The whole text is understood, or it is refused."""
import string
from dataclasses import replace
from itertools import accumulate
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from rules.dice.bounds import calculate_bounds, check_limits
from rules.dice.errors import NotationError, Problem
from rules.dice.expression import (
    MIDDLE,
    Brackets,
    Dice,
    Expression,
    Number,
    Operation,
    Selection,
    Signed,
    Target,
    Throw,
    iter_dice,
)
from rules.dice.limits import MAX_BRACKET_DEPTH, MAX_LENGTH, MAX_SIDES

# One character for one, so that an error's place is a place in what was typed.
_FOLD = str.maketrans(string.ascii_uppercase + "−–×", string.ascii_lowercase + "--*")


def parse(text: str) -> tuple[Throw, ...]:
    if not text.strip():
        raise NotationError(Problem.EMPTY)
    if len(text) > MAX_LENGTH:
        raise NotationError(Problem.TOO_LONG, limit=MAX_LENGTH)
    depths = accumulate((letter == "(") - (letter == ")") for letter in text)
    for place, depth in enumerate(depths, start=1):
        if depth > MAX_BRACKET_DEPTH:
            raise NotationError(Problem.TOO_DEEP, place, limit=MAX_BRACKET_DEPTH)
    try:
        throws: Any = _PARSER.parse(text.translate(_FOLD))
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise NotationError(Problem.UNFINISHED, len(text.rstrip())) from None
        start = error.pos_in_stream or 0
        word = text[start:].split()[0]
        raise NotationError(Problem.UNEXPECTED, start + 1, text=word) from None
    check_limits(throws)
    return throws


def adjust(
    throws: tuple[Throw, ...], *, modifier: int, target: Target | None
) -> tuple[Throw, ...]:
    """Add the modifier and the difficulty that a form holds in fields of their own."""
    if not modifier and not target:
        return throws
    if len(throws) > 1:
        raise NotationError(Problem.ADJUSTS_SEVERAL)
    if target and throws[0].target:
        raise NotationError(Problem.TWO_TARGETS)
    expression = throws[0].expression
    if modifier and any(dice.success for dice in iter_dice(expression)):
        # `5d10cs>=8+2` would read as a threshold of 10.
        expression = Brackets(expression)
    if modifier:
        sign = "+" if modifier > 0 else "-"
        expression = Operation(expression, sign, Number(abs(modifier)))
    adjusted = (Throw(expression, target or throws[0].target),)
    check_limits(adjusted)
    return adjusted


def _build_error(problem: Problem, token: Token, **details: int) -> NotationError:
    return NotationError(problem, token.start_pos + 1, text=str(token), **details)


def _read_dice(token: Token, text: str) -> Dice:
    count, _, kind = text.partition("d")
    if not kind:
        raise _build_error(Problem.NO_SIDES, token)
    sides = {"%": 100, "f": 3}.get(kind) or int(kind)
    dice = Dice(int(count or 1), sides, fate=kind == "f")
    if dice.count == 0:
        raise _build_error(Problem.NO_DICE, token)
    if not 1 <= sides <= MAX_SIDES:
        raise _build_error(Problem.BAD_SIDES, token, limit=MAX_SIDES)
    return dice


def _read_option(dice: Dice, token: Token) -> Dice:
    if token.type == "BARE_KEEP":
        raise _build_error(Problem.BARE_KEEP, token)
    if token.type == "SELECT":
        selection = Selection(token[:2], int(token[2:] or 1))
        if selection.number > dice.count or not selection.get_kept_ranks(dice.count):
            raise _build_error(Problem.BAD_KEEP, token)
        return replace(dice, selection=selection)
    if token.type == "SUCCESS":
        comparison = token[2:].rstrip(string.digits)
        number = int(token[2 + len(comparison) :])
        return replace(dice, success=Target(comparison.strip(), number))
    if dice.fate:
        raise _build_error(Problem.FATE_OPTION, token)
    if token.type == "EXPLODE":
        if dice.sides == 1:
            raise _build_error(Problem.ALWAYS_EXPLODES, token)
        return replace(dice, explodes=True)
    face = int(token[2:])
    if not 1 <= face <= dice.sides:
        raise _build_error(Problem.NO_SUCH_FACE, token)
    return replace(dice, reroll=face)


@v_args(inline=True)
class _Builder(Transformer):
    def start(self, *throws: Throw) -> tuple[Throw, ...]:
        return throws

    def throw(self, expression: Expression, target: Target | None) -> Throw:
        return Throw(expression, target)

    def target(self, comparison: Token, sign: Token | None, number: Token) -> Target:
        return Target(str(comparison), int(f"{sign or ''}{number}"))

    def operation(
        self, left: Expression, symbol: Token, right: Expression
    ) -> Operation:
        if symbol == "/" and (
            any(iter_dice(right)) or calculate_bounds(right) == (0, 0)
        ):
            raise _build_error(Problem.BAD_DIVISOR, symbol)
        return Operation(left, str(symbol), right)

    def signed(self, sign: Token, operand: Expression) -> Signed:
        return Signed(str(sign), operand)

    def brackets(self, operand: Expression) -> Brackets:
        return Brackets(operand)

    def number(self, digits: Token) -> Number:
        return Number(int(digits))

    def dice(self, token: Token, *options: Token) -> Dice:
        dice = _read_dice(token, token)
        seen = set()
        for option in options:
            if option.type in seen:
                raise _build_error(Problem.REPEATED_OPTION, option)
            seen.add(option.type)
            dice = _read_option(dice, option)
        return dice

    def middle_of_three(self, token: Token) -> Dice:
        return replace(_read_dice(token, token.removeprefix("1o")), selection=MIDDLE)


_PARSER = Lark.open(
    "notation.lark",
    rel_to=__file__,
    parser="lalr",
    lexer="basic",
    transformer=_Builder(),
)
