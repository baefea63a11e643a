"""The two saves that change a character's condition: against fear and death."""
from dataclasses import dataclass, replace

from rules import chance
from rules.chance import Odds
from rules.consequences import Consequence, Consequences
from rules.dice.roller import DiceSource
from rules.explanation import RollReport
from rules.grades import Grade
from rules.nsd20.check import Check
from rules.nsd20.condition import (
    FEAR,
    NAMES,
    Condition,
    State,
    require_dying,
    stabilize,
)
from rules.text import DisplayText, Message, RuleError

FEAR_STEP = 5
DEFAULT_FEAR_DC = 15
FEAR_DCS = {
    10: Message("Something uncomfortable"),
    15: Message("Something unwanted"),
    20: Message("Something possibly dangerous"),
}
FEAR_EFFECTS = {
    State.SHAKEN: Message("−2 on skill checks."),
    State.FRIGHTENED: Message(
        "−2 on skill checks. Flees, and may save again once away."
    ),
    State.PANICKED: Message("−2 on skill checks. Drops everything and flees."),
    State.TERRIFIED: Message(
        "−2 on skill checks. Drops everything, flees, and gains a disorder."
    ),
}
FEAR_OUTCOMES: dict[State | None, DisplayText] = {
    None: Message("Keeps control"),
    **{stage: NAMES[stage] for stage in FEAR},
}
# The consequence of a successful second try.
CALM = "calm"
STABLE = "stable"
DYING_DC = 10
STABILISING_MARGIN = 10


@dataclass(frozen=True)
class SaveResult:
    condition: Condition
    report: RollReport
    # The stage of fear that this save caused.
    stage: State | None = None


def apply_fear(
    condition: Condition, stage: State, dc: int | None
) -> tuple[Condition, tuple[DisplayText, ...]]:
    """Return `condition` after a save at `dc` that caused `stage`, and its notes."""
    if condition.fear and FEAR.index(condition.fear) > FEAR.index(stage):
        worse = NAMES[condition.fear]
        return condition, (
            Message("The character was already worse: {state}.", state=worse),
        )
    return replace(condition.add_states([stage]), fear_dc=dc), (FEAR_EFFECTS[stage],)


@dataclass(frozen=True)
class FearSave:
    will: Check
    dc: int
    # A frightened character's try to regain control, once away from the cause.
    is_second_try: bool = False

    def __post_init__(self) -> None:
        if self.is_second_try and self.will.condition.fear != State.FRIGHTENED:
            raise RuleError(Message("Only a frightened character saves a second time."))

    def _get_fear_level(self, total: int) -> State | None:
        if total >= self.dc:
            return None
        if self.is_second_try:
            return State.FRIGHTENED
        return FEAR[min((self.dc - total) // FEAR_STEP, len(FEAR) - 1)]

    def roll(self, draw: DiceSource) -> SaveResult:
        result = replace(self.will, dc=self.dc).roll(draw)
        return self._build_result(self._get_fear_level(result.total), result.report)

    def resolve(self, succeeds: bool) -> SaveResult:
        """With no die there is no margin, so a failure is the mildest."""
        stage = self._get_fear_level(self.dc if succeeds else self.dc - 1)
        return self._build_result(stage, RollReport("", success=succeeds))

    def _build_result(self, stage: State | None, report: RollReport) -> SaveResult:
        after, notes = self.will.condition, report.notes
        if stage:
            after, fear_notes = apply_fear(after, stage, self.dc)
            notes += fear_notes
        elif self.is_second_try:
            after = after.changed(clear=FEAR)
        report = replace(
            report,
            title=Message("Fear save"),
            rule="nsd20#fear",
            outcome=FEAR_OUTCOMES[stage],
            notes=notes,
        )
        return SaveResult(after, report, stage)

    def get_consequences(self, result: SaveResult, *, hides_dc: bool) -> Consequences:
        if self.is_second_try:
            return {Grade.SUCCESS: Consequence(CALM)}
        stage = result.stage or FEAR[0]
        return {Grade.FAILURE: Consequence(stage.value, 0 if hides_dc else self.dc)}

    def calculate_odds(self) -> Odds:
        return chance.build_odds(
            chance.map_chances(self.will.calculate_totals(), self._get_fear_level),
            FEAR_OUTCOMES,
        )


FATES: dict[str, DisplayText] = {
    STABLE: Message("Stabilised"),
    "dying": Message("Lives another hour"),
    "dead": NAMES[State.DEAD],
}


def apply_fate(condition: Condition, fate: str) -> Condition:
    """`fate` is a key of FATES. Raises Refusal unless `condition` is dying."""
    return {
        STABLE: stabilize(condition),
        "dying": replace(condition, dying_saves=condition.dying_saves + 1),
        "dead": condition.changed({State.DEAD}),
    }[fate]


@dataclass(frozen=True)
class DyingSave:
    fortitude: Check

    def __post_init__(self) -> None:
        require_dying(self.fortitude.condition)

    @property
    def dc(self) -> int:
        return DYING_DC + self.fortitude.condition.dying_saves

    def _get_fate(self, natural: int | None, total: int) -> str:
        if natural == 20 or total >= self.dc + STABILISING_MARGIN:
            return STABLE
        return "dying" if total >= self.dc else "dead"

    def roll(self, draw: DiceSource) -> SaveResult:
        result = replace(self.fortitude, dc=self.dc).roll(draw)
        return self._build_result(
            self._get_fate(result.natural, result.total), result.report
        )

    def resolve(self, succeeds: bool) -> SaveResult:
        """With no die there is no margin, so a success does not stabilise."""
        return self._build_result("dying" if succeeds else "dead", RollReport(""))

    def _build_result(self, fate: str, report: RollReport) -> SaveResult:
        report = replace(
            report,
            title=Message("Dying save"),
            rule="nsd20#dying",
            outcome=FATES[fate],
            success=fate != "dead",
        )
        return SaveResult(apply_fate(self.fortitude.condition, fate), report)

    def get_consequences(self, result: SaveResult) -> Consequences:
        is_stable = result.condition.states.isdisjoint({State.DYING, State.DEAD})
        return {
            Grade.CRITICAL: Consequence(STABLE),
            Grade.SUCCESS: Consequence(STABLE if is_stable else "dying"),
            Grade.FAILURE: Consequence("dead"),
        }

    def calculate_odds(self) -> Odds:
        fates = chance.map_chances(
            self.fortitude.throws(), lambda throw: self._get_fate(*throw)
        )
        return chance.build_odds(fates, FATES)
