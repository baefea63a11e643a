"""Exact probabilities. Nothing here draws a die."""
from collections import defaultdict
from fractions import Fraction
from typing import Callable, Hashable, Iterable, TypeVar

from rules.text import DisplayText

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
C = TypeVar("C", bound=Hashable)

Chances = dict[A, Fraction]
# Each outcome that can happen, by its name, from best to worst.
Odds = list[tuple[DisplayText, Fraction]]


def sum_weights(weighted: Iterable[tuple[A, Fraction]]) -> Chances[A]:
    chances: Chances[A] = defaultdict(Fraction)
    for value, chance in weighted:
        chances[value] += chance
    return {value: chance for value, chance in chances.items() if chance}


def make_certain(value: A) -> Chances[A]:
    return {value: Fraction(1)}


def get_die_chances(sides: int, *, lean: int = 0) -> Chances[int]:
    """One die or, with a lean, the better (+1) or worse (−1) of two."""
    faces = range(1, sides + 1)
    if not lean:
        return dict.fromkeys(faces, Fraction(1, sides))
    ranked = faces if lean > 0 else reversed(faces)
    return {face: Fraction(2 * i + 1, sides**2) for i, face in enumerate(ranked)}


def map_chances(chances: Chances[A], change: Callable[[A], B]) -> Chances[B]:
    return sum_weights((change(value), chance) for value, chance in chances.items())


def combine_chances(
    first: Chances[A], second: Chances[B], join: Callable[[A, B], C]
) -> Chances[C]:
    return sum_weights(
        (join(a, b), p * q) for a, p in first.items() for b, q in second.items()
    )


def build_odds(chances: Chances[A], names: dict[A, DisplayText]) -> Odds:
    return [(name, chances[value]) for value, name in names.items() if value in chances]
