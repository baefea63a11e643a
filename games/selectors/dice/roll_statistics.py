"""How the dice that a reader may see have fallen, against how fair dice would."""
import json
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import NormalDist

from games.access.viewer import Viewer
from games.access.visibility import select_visible_entries

# Below these the usual approximations do not hold, and we say nothing.
MIN_DICE = 20
MIN_PER_FACE = 5
MAX_SIDES_CHARTED = 20


@dataclass
class RollStatistics:
    """Dice of any size together, each as its place from lowest (0) to highest (1)."""

    count: int = 0
    _sum: float = 0
    _variance: float = 0

    def add(self, sides: int, face: int) -> None:
        self.count += 1
        self._sum += (face - 1) / (sides - 1)
        self._variance += (sides + 1) / (12 * (sides - 1))

    @property
    def mean(self) -> float:
        return self._sum / self.count

    @property
    def margin(self) -> float:
        """Fair dice stay this close to a half, 19 times in 20."""
        return min(0.5, 1.96 * math.sqrt(self._variance) / self.count)

    @property
    def chance(self) -> float | None:
        """That fair dice stray this far, up or down."""
        if self.count < MIN_DICE:
            return None
        distance = abs(self._sum - self.count / 2) / math.sqrt(self._variance)
        return 2 * NormalDist().cdf(-distance)


@dataclass
class Faces:
    sides: int
    counts: Counter = field(default_factory=Counter)

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def chance(self) -> float | None:
        """That a fair die's faces come out this uneven, by Pearson's test."""
        expected = self.total / self.sides
        if expected < MIN_PER_FACE:
            return None
        faces = range(1, self.sides + 1)
        spread = sum((self.counts[face] - expected) ** 2 for face in faces) / expected
        return calculate_chi_squared_tail(spread, self.sides - 1)


def calculate_chi_squared_tail(value: float, degrees: int) -> float:
    """Exact for whole degrees of freedom: each two more add one term."""
    half, is_odd = value / 2, degrees % 2
    tail = math.erfc(math.sqrt(half)) if is_odd else 0
    for step in range(degrees // 2):
        power = step + is_odd / 2
        tail += math.exp(-half) * half**power / math.gamma(power + 1)
    return min(1, tail)


def is_one_rollers(entry: dict) -> bool:
    """An opposed roll's entry holds both sides' dice, and initiative everyone's."""
    rule = entry.get("report", {}).get("rule", "")
    return entry["kind"] != "initiative" and not rule.endswith(("#opposed", "#feint"))


def calculate_roll_statistics(
    viewer: Viewer,
) -> tuple[dict[str, RollStatistics], list[Faces]]:
    """Luck by character's name, the narrator's being empty, and the faces by die."""
    luck: dict[str, RollStatistics] = defaultdict(RollStatistics)
    faces: dict[int, Faces] = {}
    entries = select_visible_entries(viewer).filter(open_body__isnull=False)
    for name, body in entries.values_list(
        "item__character__name", "open_body"
    ).iterator():
        entry = json.loads(body)
        for sides, face in entry["dice"]:
            if 1 < sides <= MAX_SIDES_CHARTED:
                faces.setdefault(sides, Faces(sides)).counts[face] += 1
            if sides > 1 and is_one_rollers(entry):
                luck[name or ""].add(sides, face)
    luckiest_first = sorted(luck.items(), key=lambda each: (-each[1].mean, each[0]))
    return dict(luckiest_first), sorted(
        faces.values(), key=lambda f: (-f.total, f.sides)
    )
