from functools import cached_property

from rules import common
from rules.consequences import Consequence
from rules.explanation import RollReport, Terms, sum_terms
from rules.nsd20 import point_buy, sheet, turn
from rules.nsd20.abilities import ABILITIES, BONUSES
from rules.nsd20.condition import NAMES, Condition, State, list_thresholds
from rules.nsd20.consequences import apply_consequence
from rules.nsd20.feats import MAX_BENEFIT_POINTS
from rules.nsd20.picks import Picks
from rules.nsd20.rulings import MAX_ACTION_POINTS, build_rulings
from rules.nsd20.scores import Scores
from rules.nsd20.weapons import Weapon
from rules.schema import Document, FieldErrors, Schema
from rules.sheet_rules import Changes, Derived, RollDefinition, SheetRules
from rules.text import DisplayText, Message, format_signed, normalize_name


def _derive_bonus(terms: Terms) -> Derived:
    return Derived(format_signed(sum_terms(terms)), terms)


def _derive_weapon_line(weapon: Weapon) -> Derived:
    dice, flat = weapon.damage()
    text = Message(
        "Attack {attack}, damage {damage}",
        attack=format_signed(sum_terms(weapon.bonus())),
        damage=str(dice._replace(flat=sum_terms(flat))),
    )
    if increment := weapon.get_range_increment():
        text = Message(
            "{text}, −2 each {metres} m", text=text, metres=f"{float(increment):g}"
        )
    if weapon.row["capacity"]:
        action = turn.NAMES[weapon.get_reload_action()]
        text = Message("{text}, reloads in a {action}", text=text, action=action)
    return Derived(text, weapon.bonus())


class Character(SheetRules):
    @classmethod
    def get_schema(cls, house: Document) -> Schema:
        return sheet.build_schema(house)

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.house, self.sheet)

    def get_picks(self) -> dict[str, RollDefinition]:
        return dict(Picks(self.scores))

    @property
    def is_dead(self) -> bool:
        return State.DEAD in self.scores.condition.states

    def list_states(self) -> list[DisplayText]:
        condition = self.scores.condition
        wounds = Message("Wounds: {count}", count=condition.wounds)
        marked = [NAMES[state] for state in State if state in condition.states]
        return [wounds, *marked] if condition.wounds else marked

    def list_stats(self) -> list[DisplayText]:
        limits = list_thresholds(sum_terms(self.scores.get_threshold()))
        return [
            Message("Defence {number}", number=sum_terms(self.scores.get_defence())),
            Message("Thresholds {numbers}", numbers=" / ".join(map(str, limits))),
            Message("Action points: {left}", left=self.sheet["points"]["left"]),
            *super().list_stats(),
        ]

    def get_death_save_key(self) -> str:
        return "dying" if State.DYING in self.scores.condition.states else ""

    def get_tracked_values(self) -> Changes:
        points = {"points.left": self.sheet["points"]["left"]}
        condition = self.scores.condition.convert_to_changes()
        return super().get_tracked_values() | condition | points

    def normalize_edit(self, before: SheetRules) -> Changes:
        changes: Changes = {}
        condition = self.scores.condition
        old_states = Condition.read_from_sheet(before.sheet["condition"]).states
        if condition.states != old_states:
            changes |= condition.add_states(
                condition.states - old_states
            ).convert_to_changes()
        old, new = before.sheet["points"], self.sheet["points"]
        if new["left"] == old["left"]:
            left = old["left"] + new["bought"] - old["bought"]
            changes["points.left"] = max(0, min(left, MAX_ACTION_POINTS))
        return changes

    def get_full_recovery(self) -> Changes:
        return Condition().convert_to_changes()

    def apply_consequence(self, consequence: Consequence) -> tuple[Changes, RollReport]:
        condition, report = apply_consequence(self.scores, consequence)
        return condition.convert_to_changes(), report

    def get_daily_changes(self) -> Changes:
        return {"points.intuitions": 0}

    def get_hint_cost(self) -> Changes:
        return self.scores.spend_action_point()

    def get_rulings(self) -> dict[str, RollDefinition]:
        return build_rulings(self.scores) | super().get_rulings()

    def find_errors(self) -> FieldErrors:
        problems = common.find_overloaded_weapons(self.sheet)
        for key, row in self.sheet["feats"].items():
            feat = self.scores.catalogue.get(row["feat"])
            if feat and row["rank"] > feat.max_rank:
                limit = Message("This feat goes up to rank {rank}.", rank=feat.max_rank)
                problems[f"feats.{key}.rank"] = limit
            if feat and feat.needs and not row[feat.needs]:
                problems[f"feats.{key}.{feat.needs}"] = Message(
                    "This feat needs you to say which."
                )
        points = self.sheet["benefit_points"]
        if points and "benefit" not in self.scores.ranks:
            problems["benefit_points"] = Message(
                "This needs the feat {feat}.", feat=Message("Benefit")
            )
        elif sum(row["points"] for row in points.values()) > MAX_BENEFIT_POINTS:
            problems["benefit_points"] = Message(
                "At most {limit} points in all.", limit=MAX_BENEFIT_POINTS
            )
        return problems

    def list_warnings(self) -> list[DisplayText]:
        return [
            *point_buy.iter_excesses(self.scores),
            *self._list_idle_proficiencies(),
            *super().list_warnings(),
        ]

    def _list_idle_proficiencies(self) -> list[DisplayText]:
        """One that fits no weapon, beside a weapon that has none, is likely a slip."""
        weapons = [Weapon(self.scores, key) for key in self.sheet["weapons"]]
        if all(w.is_proficient() or w.row["total"] is not None for w in weapons):
            return []
        return [
            Message(
                "No weapon's type or name is “{type}”, so that proficiency is unused.",
                type=row["detail"],
            )
            for row in self.scores.get_feat_rows("weapon_proficiency")
            if not any(
                normalize_name(row["detail"]) in weapon.names for weapon in weapons
            )
        ]

    def derive_values(self) -> dict[str, Derived]:
        scores = self.scores
        defence, threshold = scores.get_defence(), scores.get_threshold()
        spending = point_buy.calculate_spending(scores)
        budget = self.house["rules"]["budget"]
        derived = {
            "defence": Derived(str(sum_terms(defence)), defence),
            "thresholds": Derived(
                " / ".join(map(str, list_thresholds(sum_terms(threshold)))), threshold
            ),
            "budget": Derived(f"{sum_terms(spending)} / {budget}", spending),
        }
        derived |= {
            f"abilities.{k}": Derived(format_signed(scores.ability(k).value))
            for k in ABILITIES
        }
        derived |= {
            f"bonuses.{key}": _derive_bonus(scores.bonus(key)) for key in BONUSES
        }
        for key in self.house["skills"]:
            untrained = Derived(Message("needs training"))
            derived[f"skills.{key}"] = (
                _derive_bonus(scores.skill(key)) if scores.can_try(key) else untrained
            )
        for key, row in self.sheet["feats"].items():
            if feat := scores.catalogue.get(row["feat"]):
                derived[f"feats.{key}"] = Derived(feat.text)
        for key in self.sheet["weapons"]:
            derived[f"weapons.{key}"] = _derive_weapon_line(Weapon(scores, key))
        return derived
