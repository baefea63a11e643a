"""A sheet's numbers, each as the terms that make it up."""
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Collection, Iterator

from rules.explanation import Term, Terms, filter_nonzero, sum_terms
from rules.nsd20.abilities import ABILITIES, BONUSES, calculate_modifier
from rules.nsd20.check import ActionDie, Check, Kind
from rules.nsd20.condition import NAMES, Condition, State
from rules.nsd20.feats import EVERY_SKILL, FEATS, MASTERY_BONUS, Feat
from rules.nsd20.sheet import get_house_feat_key
from rules.schema import Document
from rules.sheet_rules import Changes
from rules.text import DisplayText, Message, RuleError

BASE_DEFENCE = 10
DODGE_BONUS = 4
HELPLESS_PENALTY = -2
SURGERY_PENALTY = -4


@dataclass(frozen=True)
class Situation:
    """A tick box: a term that counts only when the player says that it applies."""

    term: Term
    when: DisplayText = ""


@dataclass(frozen=True)
class Scores:
    house: Document
    sheet: Document

    @cached_property
    def condition(self) -> Condition:
        return Condition.read_from_sheet(self.sheet["condition"])

    @cached_property
    def catalogue(self) -> dict[str, Feat]:
        return FEATS | {
            get_house_feat_key(key): Feat(
                feat["name"],
                feat["text"],
                max_rank=10,
                bonus=feat["bonus"],
                targets=(feat["target"],),
                situation=Message("when it applies") if feat["situational"] else "",
            )
            for key, feat in self.house["feats"].items()
        }

    def get_feat_rows(self, key: str) -> list[dict[str, Any]]:
        return [row for row in self.sheet["feats"].values() if row["feat"] == key]

    @cached_property
    def ranks(self) -> dict[str, int]:
        """The feats held. One that is listed twice counts once, at its higher rank."""
        held = (row["feat"] for row in self.sheet["feats"].values())
        return {
            key: max(row["rank"] for row in self.get_feat_rows(key))
            for key in held
            if key in self.catalogue
        }

    def require_feat(self, key: str) -> None:
        if key not in self.ranks:
            raise RuleError(
                Message("This needs the feat {feat}.", feat=FEATS[key].name)
            )

    def _iter_feat_bonuses(self, target: str) -> Iterator[tuple[str, Situation]]:
        targets = {target, EVERY_SKILL} if target.startswith("skill:") else {target}
        for key, rank in self.ranks.items():
            feat = self.catalogue[key]
            if feat.bonus and not targets.isdisjoint(feat.targets):
                yield key, Situation(Term(feat.bonus * rank, feat.name), feat.situation)

    def get_permanent_terms(self, target: str) -> Terms:
        return tuple(
            s.term for _key, s in self._iter_feat_bonuses(target) if not s.when
        )

    def get_situations(self, target: str) -> dict[str, Situation]:
        situations = {key: s for key, s in self._iter_feat_bonuses(target) if s.when}
        if target == "skill:medicine":
            penalty = 0 if "surgery" in self.ranks else SURGERY_PENALTY
            term = Term(penalty, FEATS["surgery"].name)
            situations["surgery"] = Situation(term, Message("when operating"))
        return situations

    def _get_override_or_default(
        self, typed: int | None, name: DisplayText, *terms: Term
    ) -> Terms:
        """A published total has its feats in it already, so it stands alone."""
        return filter_nonzero(*terms) if typed is None else (Term(typed, name),)

    def ability(self, key: str) -> Term:
        row = self.sheet["abilities"][key]
        typed = row["total"]
        return Term(
            calculate_modifier(row["score"]) if typed is None else typed, ABILITIES[key]
        )

    def bonus(self, key: str) -> Terms:
        row, (name, ability) = self.sheet["bonuses"][key], BONUSES[key]
        parts = Term(row["base"], name), self.ability(ability)
        return self._get_override_or_default(
            row["total"], name, *parts, *self.get_permanent_terms(f"bonus:{key}")
        )

    def is_trained(self, key: str) -> bool:
        row = self.sheet["skills"][key]
        return bool(row["ranks"]) or row["total"] is not None

    def can_try(self, key: str) -> bool:
        return self.is_trained(key) or not self.house["skills"][key]["trained_only"]

    def skill(self, key: str) -> Terms:
        skill, row = self.house["skills"][key], self.sheet["skills"][key]
        mastery = [
            MASTERY_BONUS // len(chosen)
            for feat in self.get_feat_rows("skill_mastery")
            if key in (chosen := {feat["skill"], feat["second_skill"]} - {""})
        ]
        benefits = (
            self.sheet["benefit_points"].values() if "benefit" in self.ranks else ()
        )
        points = sum(each["points"] for each in benefits if each["skill"] == key)
        return self._get_override_or_default(
            row["total"],
            skill["name"],
            Term(row["ranks"], Message("Ranks")),
            self.ability(skill["ability"]),
            Term(max(mastery, default=0), FEATS["skill_mastery"].name),
            Term(points, FEATS["benefit"].name),
            *self.get_permanent_terms(f"skill:{key}"),
        )

    def get_threshold(self) -> Terms:
        values = self.sheet["defence"]
        return self._get_override_or_default(
            values["threshold"],
            Message("Typed total"),
            Term(sum_terms(self.bonus("fortitude")), BONUSES["fortitude"][0]),
            Term(values["protection"], Message("Protection")),
            *self.get_permanent_terms("threshold"),
        )

    def get_defence(
        self, *, dodging: bool = False, aiming: bool = False, feinted: bool = False
    ) -> Terms:
        """Against one attacker: the Dodge target, or someone who has just feinted."""
        values = self.sheet["defence"]
        reflexes = Term(sum_terms(self.bonus("reflexes")), BONUSES["reflexes"][0])
        dodges = [Term(values["dodge"], Message("Dodge bonus"))]
        terms = self._get_override_or_default(
            values["total"],
            Message("Typed total"),
            Term(BASE_DEFENCE, Message("Base")),
            reflexes,
            *dodges,
            Term(values["other"], Message("Other Defence")),
            *self.get_permanent_terms("defence"),
        )
        if dodging and "dodge" in self.ranks:
            dodges.append(Term(DODGE_BONUS, FEATS["dodge"].name))
            terms += (dodges[-1],)

        helpless = [
            s for s in (State.UNCONSCIOUS, State.STUNNED) if s in self.condition.states
        ]
        if helpless or feinted:
            lost = [reflexes, *dodges]
            why = NAMES[helpless[0]] if helpless else Message("Feint")
        elif aiming and "steady_aim" not in self.ranks:
            lost, why = dodges, Message("Aiming")
        else:
            return terms
        terms += tuple(
            Term(-term.value, Message("{what}, lost: {why}", what=term.source, why=why))
            for term in lost
            if term.value > 0
        )
        return terms + ((Term(HELPLESS_PENALTY, why),) if helpless else ())

    def spend_action_point(self) -> Changes:
        """For a die, a feat, stabilising oneself, or a hint that the GM has granted."""
        left = self.sheet["points"]["left"]
        if not left:
            raise RuleError(Message("No action points are left."))
        return {"points.left": left - 1}

    def check(
        self,
        target: str,
        *,
        ticked: Collection[str] = (),
        extra: Terms = (),
        action_point: bool = False,
        **details: Any,
    ) -> Check:
        """A roll of `skill:key`, `ability:key` or `bonus:key`."""
        kind, label, terms = self.get_check_parts(target)
        return self.d20(
            kind,
            label,
            terms + self.ticked(target, ticked) + extra,
            action_point,
            **details,
        )

    def ticked(self, target: str, keys: Collection[str]) -> Terms:
        return tuple(
            s.term for key, s in self.get_situations(target).items() if key in keys
        )

    def d20(
        self,
        kind: Kind,
        label: DisplayText,
        terms: Terms,
        action_point: bool,
        **details: Any,
    ) -> Check:
        if action_point:
            self.spend_action_point()
            details["action_die"] = ActionDie(self.house["rules"]["action_die"])
        return Check(kind, label, terms, condition=self.condition, **details)

    def get_check_parts(self, target: str) -> tuple[Kind, DisplayText, Terms]:
        group, _colon, key = target.partition(":")
        if group == "ability":
            return (
                Kind.ABILITY,
                ABILITIES[key],
                (self.ability(key), *self.get_permanent_terms(target)),
            )
        if group == "bonus":
            kind = Kind.INITIATIVE if key == "initiative" else Kind.SAVE
            return kind, BONUSES[key][0], self.bonus(key)
        if key not in self.house["skills"]:
            raise RuleError(
                Message("This campaign does not have the skill that this needs.")
            )
        name = self.house["skills"][key]["name"]
        if not self.can_try(key):
            raise RuleError(Message("{skill} cannot be tried untrained.", skill=name))
        return Kind.SKILL, name, self.skill(key)
