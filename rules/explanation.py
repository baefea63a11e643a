"""How a result came about: each term with its source, and what was left out and why."""
from dataclasses import dataclass, replace
from typing import Any, Iterable

from rules.dice.roller import DiceSource, Die
from rules.grades import Grade
from rules.text import DisplayText


@dataclass(frozen=True)
class Term:
    value: int
    source: DisplayText
    # The dice behind the value, if it was rolled.
    dice: tuple[Die, ...] = ()

    def serialize(self) -> dict[str, Any]:
        dice = [die.serialize() for die in self.dice]
        return {"value": self.value, "source": self.source, "dice": dice}


Terms = tuple[Term, ...]


def sum_terms(terms: Iterable[Term]) -> int:
    return sum(term.value for term in terms)


def filter_nonzero(*terms: Term) -> Terms:
    return tuple(term for term in terms if term.value)


def roll_term(
    draw: DiceSource, count: int, sides: int, source: DisplayText = "", *, lean: int = 0
) -> Term:
    """With a lean, one more die is rolled and the worst (+1) or best (−1) dropped."""
    faces = [draw(sides) for _ in range(count + abs(lean))]
    dropped = faces.index(min(faces) if lean > 0 else max(faces)) if lean else None
    dice = tuple(Die(face, dropped=i == dropped) for i, face in enumerate(faces))
    value = sum(die.value for die in dice if not die.dropped)
    return Term(value, source or f"{count}d{sides}", dice)


@dataclass(frozen=True)
class Step:
    """One sum, such as an attack roll or its damage."""

    label: DisplayText
    terms: Terms
    target: DisplayText = ""
    # From all but the GM. The dice are never hidden, so anyone can audit them.
    hides_terms: bool = False
    hides_target: bool = False

    @property
    def total(self) -> int:
        return sum_terms(self.terms)

    @property
    def natural(self) -> int | None:
        """The d20 that was kept, which comes first. None if no die was rolled."""
        return self.terms[0].value if self.terms[0].dice else None

    def serialize(self, *, in_public: bool = False) -> dict[str, Any]:
        terms, total = self.terms, None
        if in_public and self.hides_terms:
            terms = tuple(Term(0, "", term.dice) for term in terms if term.dice)
        else:
            total = self.total
        return {
            "label": self.label,
            "terms": [term.serialize() for term in terms],
            "total": total,
            "target": "" if in_public and self.hides_target else self.target,
        }


@dataclass(frozen=True)
class RollReport:
    """What a roll card shows."""

    title: DisplayText
    # A system's key and a heading in its reference page, such as "nsd20#fear".
    rule: str = ""
    steps: tuple[Step, ...] = ()
    outcome: DisplayText = ""
    success: bool | None = None
    notes: tuple[DisplayText, ...] = ()
    hidden_notes: tuple[DisplayText, ...] = ()
    # Where `success` does not say enough.
    nuance: Grade | None = None

    @property
    def grade(self) -> Grade | None:
        if self.nuance or self.success is None:
            return self.nuance
        return Grade.SUCCESS if self.success else Grade.FAILURE

    @property
    def has_secrets(self) -> bool:
        return self.serialize() != self.serialize(in_public=True)

    def redact_stats(
        self, *, terms: bool = False, target: bool = False
    ) -> "RollReport":
        """Hide the roller's numbers, or what they were rolled against."""
        steps = tuple(
            replace(
                step,
                hides_terms=step.hides_terms or terms,
                hides_target=step.hides_target or target,
            )
            for step in self.steps
        )
        report = replace(self, steps=steps)
        return report.hide_notes() if terms else report

    def hide_notes(self) -> "RollReport":
        return replace(self, notes=(), hidden_notes=self.notes + self.hidden_notes)

    def concatenate(self, other: "RollReport") -> "RollReport":
        return replace(
            self,
            steps=self.steps + other.steps,
            notes=self.notes + other.notes,
            hidden_notes=self.hidden_notes + other.hidden_notes,
        )

    def serialize(self, *, in_public: bool = False) -> dict[str, Any]:
        return {
            "title": self.title,
            "rule": self.rule,
            "steps": [step.serialize(in_public=in_public) for step in self.steps],
            "outcome": self.outcome,
            "success": self.success,
            "notes": self.notes if in_public else self.notes + self.hidden_notes,
        }
