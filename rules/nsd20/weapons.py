"""A weapon in a character's hands: what the feats and the moment add to an attack."""
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Collection, Iterator

from rules.ammunition import spend_rounds
from rules.explanation import Term, Terms, filter_nonzero, sum_terms
from rules.fields import EffectDice
from rules.nsd20.attack import Attack
from rules.nsd20.check import Kind
from rules.nsd20.feats import FEATS
from rules.nsd20.scores import Scores, Situation
from rules.nsd20.sheet import MAGAZINE, MELEE, THROWN, WEAPONS
from rules.nsd20.turn import Action
from rules.sheet_rules import Changes
from rules.text import Message, RuleError, normalize_name

# Not a row's id, since those never hold a colon.
UNARMED = ":unarmed"
UNPROFICIENT_PENALTY = MELEE_PENALTY = -4
RANGE_PENALTY = DOUBLE_TAP_PENALTY = RAPID_SHOT_PENALTY = -2
CLOSE_AIM, FAR_AIM = 5, 2
MAX_POWER = 5
_TARGET = "bonus:attack"


@dataclass(frozen=True)
class Shot:
    """How one attack is made."""

    defence: int | None = None
    modifier: int = 0
    cover: int = 0
    distance: int = 0
    aimed: bool = False
    adjacent: bool = False
    into_melee: bool = False
    elusive_target: bool = False
    power_attack: int = 0
    double_tap: bool = False
    rapid_shot: bool = False
    action_point: bool = False
    ticked: Collection[str] = ()


@dataclass(frozen=True)
class Weapon:
    owner: Scores
    key: str

    @property
    def row(self) -> dict[str, Any]:
        if self.key != UNARMED:
            return self.owner.sheet["weapons"][self.key]
        damage = "1d4" if "martial_arts" in self.owner.ranks else "1d3-1"
        defaults = {field.key: field.default for field in WEAPONS.fields}
        return defaults | {"name": Message("Unarmed"), "damage": damage}

    @property
    def is_melee(self) -> bool:
        return self.row["use"] == MELEE

    @property
    def names(self) -> set[str]:
        """What a Weapon proficiency can call it."""
        return {normalize_name(self.row["type"]), normalize_name(self.row["name"])}

    def is_proficient(self) -> bool:
        if self.key == UNARMED:
            return bool(
                {"unarmed_proficiency", "martial_arts"} & self.owner.ranks.keys()
            )
        known = {
            normalize_name(row["detail"])
            for row in self.owner.get_feat_rows("weapon_proficiency")
        }
        return not known.isdisjoint(self.names)

    def _get_specialities(self) -> dict[str, Term]:
        rows = sorted(
            self.owner.get_feat_rows("attack_focus"), key=lambda row: row["rank"]
        )
        name = FEATS["attack_focus"].name
        return {
            normalize_name(row["detail"]): Term(
                row["rank"], Message("{name}: {what}", name=name, what=row["detail"])
            )
            for row in rows
        }

    def bonus(self) -> Terms:
        if self.row["total"] is not None:
            return (Term(self.row["total"], self.row["name"]),)
        terms = self.owner.bonus("attack")
        if not self.is_proficient():
            terms += (Term(UNPROFICIENT_PENALTY, Message("Not proficient")),)
        if self.key != UNARMED and (
            term := self._get_specialities().get(normalize_name(self.row["name"]))
        ):
            terms += (term,)
        return terms

    def get_situations(self) -> dict[str, Situation]:
        """A speciality that names no weapon on the sheet is a move, like a charge."""
        weapons = {
            normalize_name(row["name"]) for row in self.owner.sheet["weapons"].values()
        }
        moves = [
            term
            for name, term in self._get_specialities().items()
            if name not in weapons
        ]
        return self.owner.get_situations(_TARGET) | {
            f"move{number}": Situation(term) for number, term in enumerate(moves)
        }

    def damage(self) -> tuple[EffectDice, Terms]:
        dice = EffectDice.read(self.row["damage"])
        flat = [Term(dice.flat, self.row["name"])]
        if self.is_melee and not self.row["damage_is_total"]:
            flat.append(self.owner.ability("strength"))
        return dice, filter_nonzero(*flat)

    def get_range_increment(self) -> Fraction | None:
        if self.is_melee or not self.row["range"]:
            return None
        factor = Fraction(2) if self.row["use"] == THROWN else Fraction(3, 2)
        return self.row["range"] * (
            factor if "far_shot" in self.owner.ranks else Fraction(1)
        )

    def get_reload_action(self) -> Action:
        slowest_first = [Action.FULL_ROUND, Action.MOVE, Action.FREE]
        is_quick = "quick_reload" in self.owner.ranks
        return slowest_first[(self.row["feed"] == MAGAZINE) + is_quick]

    def attack(self, shot: Shot = Shot()) -> Attack:
        self.cost(shot)
        situations = self.get_situations()
        ticked = tuple(situations[key].term for key in situations if key in shot.ticked)
        terms = (
            self.bonus() + ticked + filter_nonzero(*self._iter_situational_terms(shot))
        )
        check = self.owner.d20(
            Kind.ATTACK, self.row["name"], terms, shot.action_point, dc=shot.defence
        )
        dice, flat = self.damage()
        return Attack(
            check, dice.count, dice.sides, flat, shot.power_attack, shot.double_tap
        )

    def cost(self, shot: Shot) -> Changes:
        cost = spend_rounds(self.key, self.row, 2 if shot.double_tap else 1)
        return cost | (self.owner.spend_action_point() if shot.action_point else {})

    def _iter_situational_terms(self, shot: Shot) -> Iterator[Term]:
        yield Term(shot.modifier, Message("Modifier"))
        yield Term(-shot.cover, Message("Cover"))
        if increment := self.get_range_increment():
            yield Term(RANGE_PENALTY * (shot.distance // increment), Message("Range"))
        if shot.aimed:
            aim = CLOSE_AIM if self.is_melee or shot.adjacent else FAR_AIM
            yield Term(aim, Message("Aiming"))
            yield self._build_feat_term("improved_aim", aim)
        if shot.into_melee and not self.is_melee:
            yield Term(MELEE_PENALTY, Message("Firing into melee"))
            yield Term(MELEE_PENALTY * shot.elusive_target, Message("Elusive target"))
            yield self._build_feat_term("precise_shot", -MELEE_PENALTY)
        if shot.power_attack:
            yield self._build_option_term("power_attack", -shot.power_attack)
            self._check_power(shot.power_attack)
        if shot.double_tap:
            yield self._build_option_term("double_tap", DOUBLE_TAP_PENALTY)
            if not self.row["semi_automatic"]:
                raise RuleError(Message("This needs a semi-automatic weapon."))
        if shot.rapid_shot:
            yield self._build_option_term("rapid_shot", RAPID_SHOT_PENALTY)
            if self.is_melee:
                raise RuleError(Message("This needs a ranged weapon."))

    def _build_feat_term(self, feat: str, value: int) -> Term:
        return Term(value if feat in self.owner.ranks else 0, FEATS[feat].name)

    def _build_option_term(self, feat: str, value: int) -> Term:
        self.owner.require_feat(feat)
        return Term(value, FEATS[feat].name)

    def _check_power(self, power: int) -> None:
        own = (
            sum_terms(self.owner.bonus("attack"))
            - self.owner.ability("dexterity").value
        )
        limit = max(0, min(MAX_POWER, own))
        if not 0 <= power <= limit:
            raise RuleError(
                Message("You can trade at most {limit} for damage.", limit=limit)
            )
