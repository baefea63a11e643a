from functools import partial
from typing import Any, cast

from rules import common
from rules.ammunition import spend_rounds
from rules.explanation import Term
from rules.fields import Choice, Damage, EffectDice, Number, Text
from rules.hipernova.check import Check
from rules.hipernova.effect import Effect
from rules.hipernova.options import LEAN, NARRATIVE, check_from, check_options
from rules.schema import Document, FieldErrors, Row, Schema, Table
from rules.sheet_rules import (
    Attempt,
    Derived,
    Options,
    RollDefinition,
    SheetRules,
    Tick,
)
from rules.text import DisplayText, Message, format_signed

APTITUDE = Number("value", Message("Value"), 0, -5, 18)
STARTING_SPREAD = (4, 3, 3, 2, 1, 0)
EVERY_APTITUDE = "all"

WEAPONS = Table(
    "weapons",
    Message("Weapons"),
    [
        common.NAME,
        Text("type", Message("Type")),
        Damage("damage", Message("Damage"), required=True),
        Text("range", Message("Range")),
        *common.AMMUNITION,
    ],
)


class Character(SheetRules):
    @classmethod
    def get_schema(cls, house: Document) -> Schema:
        rows = {k: Row(a["name"], a["help"]) for k, a in house["aptitudes"].items()}
        choices: dict[str, DisplayText] = {"": "—", **common.get_names(house, "feats")}
        talent = Choice("talent", Message("Talent"), "", choices, True, required=True)
        return [
            Table("aptitudes", Message("Aptitudes"), [APTITUDE], rows=rows),
            common.build_counters_table(house),
            Table(
                "talents",
                Message("Talents"),
                [talent, common.NOTE],
                Message("The GM lists the talents in the house rules."),
            ),
            WEAPONS,
            common.GEAR,
            common.BACKGROUND,
        ]

    def _get_aptitude(self, key: str) -> Term:
        name = self.house["aptitudes"][key]["name"]
        return Term(self.sheet["aptitudes"][key]["value"], name)

    def _get_talents(self, aptitude: str) -> dict[str, dict[str, Any]]:
        held = {row["talent"] for row in self.sheet["talents"].values()}
        targets = (f"aptitude:{aptitude}", EVERY_APTITUDE)
        return {
            key: talent
            for key, talent in self.house["feats"].items()
            if key in held and talent["bonus"] and talent["target"] in targets
        }

    def _check(self, aptitude: str, options: Options) -> Attempt:
        """A talent's bonus is a modifier like any other, and does not stack."""
        talents = tuple(
            Term(talent["bonus"], talent["name"])
            for key, talent in self._get_talents(aptitude).items()
            if not talent["situational"] or options[f"talent-{key}"]
        )
        bounded = self.house["rules"]["bounds"]
        return Attempt(
            check_from(self._get_aptitude(aptitude), options, talents, bounded=bounded)
        )

    def _build_plain_check(self, aptitude: str) -> Check:
        """At Regular difficulty, with only the talents that always count."""
        plain = {field.key: field.default for field in check_options(narrative=False)}
        unticked = {f"talent-{name}": False for name in self._get_talents(aptitude)}
        return cast(Check, self._check(aptitude, plain | unticked).test)

    def _build_damage_attempt(self, key: str, options: Options) -> Attempt:
        weapon = self.sheet["weapons"][key]
        dice = EffectDice.read(weapon["damage"])
        effect = Effect(
            weapon["name"], dice, options["advantage"], options["disadvantage"]
        )
        return Attempt(effect, spend_rounds(key, weapon))

    def get_picks(self) -> dict[str, RollDefinition]:
        options = check_options(narrative=self.house["rules"]["check"] == NARRATIVE)
        picks = {}
        for key in self.house["aptitudes"]:
            ticks = [
                Tick(
                    f"talent-{name}",
                    f"{talent['name']} {format_signed(talent['bonus'])}",
                )
                for name, talent in self._get_talents(key).items()
                if talent["situational"]
            ]
            picks[f"aptitude:{key}"] = RollDefinition(
                self._get_aptitude(key).source,
                format_signed(self._build_plain_check(key).bonus),
                [*options, *ticks],
                partial(self._check, key),
                can_oppose=True,
            )
        for key, weapon in self.sheet["weapons"].items():
            attempt = partial(self._build_damage_attempt, key)
            picks[f"weapon:{key}"] = RollDefinition(
                weapon["name"], weapon["damage"], LEAN, attempt, can_be_called=False
            )
        return picks

    def find_errors(self) -> FieldErrors:
        return common.find_overloaded_weapons(self.sheet)

    def list_warnings(self) -> list[DisplayText]:
        values = sorted(
            self._get_aptitude(key).value for key in self.house["aptitudes"]
        )
        spread = ", ".join(map(format_signed, STARTING_SPREAD))
        if len(values) == len(STARTING_SPREAD) and values != sorted(STARTING_SPREAD):
            advice = Message(
                "A new character spreads {spread} over the aptitudes.", spread=spread
            )
            return [advice, *super().list_warnings()]
        return super().list_warnings()

    def derive_values(self) -> dict[str, Derived]:
        """Each aptitude's chance at Regular difficulty, and each talent's text."""
        derived = {}
        for key in self.house["aptitudes"]:
            chance = self._build_plain_check(key).calculate_success_chance()
            percent = f"{round(chance * 100)}%"
            text = Message("{percent} at Regular", percent=percent)
            derived[f"aptitudes.{key}"] = Derived(text)
        for key, row in self.sheet["talents"].items():
            if talent := self.house["feats"].get(row["talent"]):
                derived[f"talents.{key}"] = Derived(talent["text"])
        return derived
