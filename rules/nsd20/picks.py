"""What an NSd20 sheet offers to roll, and the options of each."""
from dataclasses import fields, replace
from functools import partial
from typing import Any, Callable, Iterator

from rules.explanation import RollReport, Term, Terms, filter_nonzero, sum_terms
from rules.fields import Field, Flag, Metres, Number
from rules.nsd20 import manoeuvres
from rules.nsd20.abilities import ABILITIES, BONUSES, SAVES
from rules.nsd20.check import Check, Circumstance, Kind, get_penalties
from rules.nsd20.condition import State, stabilize
from rules.nsd20.feats import FEATS
from rules.nsd20.saves import DEFAULT_FEAR_DC, DyingSave, FearSave, SaveResult
from rules.nsd20.scores import Scores, Situation
from rules.nsd20.weapons import MAX_POWER, UNARMED, Shot, Weapon
from rules.sheet_rules import (
    HIDDEN,
    Attempt,
    Changes,
    FixedResult,
    Options,
    RollDefinition,
    Tick,
)
from rules.text import DisplayText, Message, RuleError, format_signed

DC = Number("dc", Message("DC"), None, 0, 99, unopposed_only=True)
_FEAR_DC = replace(DC, default=DEFAULT_FEAR_DC)
MODIFIER = Number("modifier", Message("Modifier"), None)
TAKES = (
    Flag("take_10", Message("Take {take}", take=10), gated=True),
    Flag("take_20", Message("Take {take}", take=20), gated=True, unopposed_only=True),
    Flag(Circumstance.THREATENED.value, Message("Threatened")),
    Flag(Circumstance.DISTRACTED.value, Message("Distracted")),
    Flag(Circumstance.HURRIED.value, Message("Short of time"), unopposed_only=True),
    Flag(
        Circumstance.HARMFUL_FAILURE.value,
        Message("Failing does harm"),
        unopposed_only=True,
    ),
)
DEFENCE = Number("defence", Message("Target's Defence"), None, 0, 99)
_RANGED = (
    Flag("adjacent", Message("Adjacent to the target")),
    Flag("into_melee", Message("Firing into melee")),
    Flag("elusive_target", Message("Elusive target")),
)
_BY_FEAT = (
    Number("power_attack", FEATS["power_attack"].name, None, 0, MAX_POWER),
    Flag("double_tap", FEATS["double_tap"].name, gated=True),
    Flag("rapid_shot", FEATS["rapid_shot"].name, gated=True),
)
_TICK = "tick-"


def _build_ticks(situations: dict[str, Situation]) -> list[Field]:
    return [
        Tick(
            _TICK + key,
            Message(
                "{name} {number}",
                name=s.term.source,
                number=format_signed(s.term.value),
            ),
            help=s.when,
        )
        for key, s in situations.items()
    ]


def _get_ticked(options: Options) -> set[str]:
    return {
        key.removeprefix(_TICK)
        for key in options
        if key.startswith(_TICK) and options[key]
    }


def get_d20_details(options: Options) -> dict[str, Any]:
    """The options that every d20 roll has, as `Scores.check` takes them."""
    return {
        "ticked": _get_ticked(options),
        "extra": filter_nonzero(Term(options["modifier"] or 0, Message("Modifier"))),
        "action_point": options["action_point"],
    }


def parse_shot(options: Options) -> Shot:
    given = {
        field.name: options[field.name]
        for field in fields(Shot)
        if options.get(field.name) is not None
    }
    return Shot(**given, ticked=_get_ticked(options))


def _get_new_condition(result: SaveResult) -> Changes:
    return result.condition.convert_to_changes()


class Picks:
    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        left = scores.sheet["points"]["left"]
        label = Message("Action point ({left} left)", left=left)
        self._action_point = Flag("action_point", label, gated=True)

    def __iter__(self) -> Iterator[tuple[str, RollDefinition]]:
        scores = self.scores
        yield from self._iter_state_picks()
        for key, skill in scores.house["skills"].items():
            hint = self._format_bonus(f"skill:{key}") if scores.can_try(key) else ""
            yield self._check(
                f"skill:{key}", skill["name"], hint, scores.is_trained(key)
            )
        for key in SAVES:
            target = f"bonus:{key}"
            yield self._check(target, BONUSES[key][0], self._format_bonus(target), True)
        for key in (*scores.sheet["weapons"], UNARMED):
            yield f"weapon:{key}", self._build_weapon_pick(Weapon(scores, key))
        for key, name in ABILITIES.items():
            target = f"ability:{key}"
            yield self._check(target, name, self._format_bonus(target), False)
        yield from self._iter_procedures()

    def _format_bonus(self, target: str) -> str:
        kind, _label, terms = self.scores.get_check_parts(target)
        return self._format_terms(terms, kind)

    def _format_terms(self, terms: Terms, kind: Kind) -> str:
        """What the die will have added to it, with no option chosen."""
        return format_signed(
            sum_terms(terms + get_penalties(self.scores.condition, kind))
        )

    def _build_pick(
        self,
        label: DisplayText,
        target: str,
        attempt: Callable[[Options], Attempt],
        *options: Field,
        hint: str = "",
        **traits: Any,
    ) -> RollDefinition:
        """A d20 roll, with its tick boxes and an action point that it pays for."""

        def add_cost(options: Options) -> Attempt:
            made = attempt(options)
            cost = self.scores.spend_action_point() if options["action_point"] else {}
            return replace(made, cost=made.cost | cost)

        common = (
            MODIFIER,
            *_build_ticks(self.scores.get_situations(target)),
            self._action_point,
        )
        numbers_first = sorted([*common, *options], key=lambda field: field.key != "dc")
        return RollDefinition(label, hint, numbers_first, add_cost, **traits)

    def _check(
        self, target: str, label: DisplayText, hint: str, is_usual: bool
    ) -> tuple[str, RollDefinition]:
        def build_attempt(options: Options) -> Attempt:
            takes = [take for take in (10, 20) if options.get(f"take_{take}")]
            if len(takes) > 1:
                raise RuleError(Message("Take either 10 or 20."))
            check = self.scores.check(
                target,
                dc=options["dc"],
                take=takes[0] if takes else None,
                circumstances=frozenset(
                    c for c in Circumstance if options.get(c.value)
                ),
                **get_d20_details(options),
            )
            return Attempt(check)

        takes = () if target.startswith("bonus:") else TAKES
        return target, self._build_pick(
            label,
            target,
            build_attempt,
            DC,
            *takes,
            hint=hint,
            is_usual=is_usual,
            can_oppose=True,
        )

    def _build_weapon_pick(self, weapon: Weapon) -> RollDefinition:
        def build_attempt(options: Options) -> Attempt:
            shot = parse_shot(options)
            return Attempt(weapon.attack(shot), weapon.cost(shot))

        options: list[Field] = [
            DEFENCE,
            MODIFIER,
            Number("cover", Message("Cover"), None, 0, 20),
        ]
        if weapon.get_range_increment():
            options.append(
                Metres("distance", Message("Distance (m)"), None, 0, 999_999)
            )
        options += [field for field in _BY_FEAT if field.key in self.scores.ranks]
        options += [
            Flag("aimed", Message("Aimed for a full round")),
            *_build_ticks(weapon.get_situations()),
        ]
        options += [*(() if weapon.is_melee else _RANGED), self._action_point]
        return RollDefinition(
            weapon.row["name"],
            self._format_terms(weapon.bonus(), Kind.ATTACK),
            options,
            build_attempt,
            is_usual=weapon.key != UNARMED or "martial_arts" in self.scores.ranks,
            can_be_called=False,
        )

    def _build_fear_save(
        self, options: Options, *, is_second_try: bool = False
    ) -> Attempt:
        will = self.scores.check("bonus:will", **get_d20_details(options))
        sheet_dc = self.scores.condition.fear_dc
        dc = options.get("dc", DEFAULT_FEAR_DC if sheet_dc is None else sheet_dc)
        hides_dc = bool(options.get(HIDDEN))

        def get_effect(result: SaveResult) -> Changes:
            if result.condition == will.condition:
                return {}
            # The player reads the sheet.
            secret = {"condition.fear_dc": None} if hides_dc else {}
            return _get_new_condition(result) | secret

        save = FearSave(will, dc, is_second_try)
        return Attempt(
            save,
            effect=get_effect,
            resolve=save.resolve,
            get_consequences=partial(save.get_consequences, hides_dc=hides_dc),
        )

    def _build_dying_save(self, options: Options) -> Attempt:
        fortitude = self.scores.check("bonus:fortitude", **get_d20_details(options))
        save = DyingSave(fortitude)
        return Attempt(
            save,
            effect=_get_new_condition,
            resolve=save.resolve,
            get_consequences=save.get_consequences,
        )

    def _build_stabilise(self, options: Options) -> Attempt:
        title = Message("Stabilise with an action point")
        outcome = Message("Stabilised")
        report = RollReport(title, "nsd20#dying", outcome=outcome, success=True)
        changes = stabilize(self.scores.condition).convert_to_changes()
        return Attempt(FixedResult(report), self.scores.spend_action_point() | changes)

    def _build_rapid_shot(self, options: Options) -> Attempt:
        rounds, cost = manoeuvres.start_rapid_shot(self.scores)
        return Attempt(FixedResult(manoeuvres.build_rapid_shot_report(rounds)), cost)

    def _build_hint(self, options: Options) -> Attempt:
        self.scores.spend_action_point()
        note = Message("It costs an action point only if the GM grants it.")
        report = RollReport(Message("Asks for a hint"), notes=(note,))
        return Attempt(FixedResult(report), asks_for="hint")

    def _iter_state_picks(self) -> Iterator[tuple[str, RollDefinition]]:
        condition = self.scores.condition
        if State.DYING in condition.states:
            has_point = self.scores.sheet["points"]["left"] > 0
            yield "dying", self._build_pick(
                Message("Dying save"),
                "bonus:fortitude",
                self._build_dying_save,
                alternatives=("stabilise",) if has_point else (),
                is_lethal=True,
            )
            if has_point:
                label = Message("Stabilise with an action point")
                yield "stabilise", RollDefinition(
                    label, "", (), self._build_stabilise, can_be_called=False
                )
        if condition.fear == State.FRIGHTENED:
            yield "recover", self._build_pick(
                Message("Regain control"),
                "bonus:will",
                partial(self._build_fear_save, is_second_try=True),
                retries="fear" if condition.fear_dc is None else "",
            )

    def _iter_procedures(self) -> Iterator[tuple[str, RollDefinition]]:
        scores = self.scores

        def build_rare_pick(
            label: DisplayText,
            target: str,
            make: Callable[..., Check],
            *options: Field,
            **traits: Any,
        ) -> RollDefinition:
            def build_attempt(chosen: Options) -> Attempt:
                own = {field.key: chosen[field.key] for field in options}
                return Attempt(make(**own, **get_d20_details(chosen)))

            return self._build_pick(
                label, target, build_attempt, *options, is_usual=False, **traits
            )

        def build_intuition_attempt(options: Options) -> Attempt:
            check, cost = manoeuvres.build_intuition_check(
                scores, **get_d20_details(options)
            )
            return Attempt(check, cost, asks_for="ruling")

        initiative = "bonus:initiative"
        yield initiative, build_rare_pick(
            Message("Initiative"), initiative, partial(scores.check, initiative)
        )
        yield "fear", self._build_pick(
            Message("Fear save"),
            "bonus:will",
            self._build_fear_save,
            _FEAR_DC,
            is_usual=False,
        )
        yield "first_aid", build_rare_pick(
            Message("First aid"),
            "skill:medicine",
            partial(manoeuvres.build_first_aid_check, scores),
        )
        yield "feint", build_rare_pick(
            Message("Feint"),
            "skill:bluff",
            partial(manoeuvres.build_feint_check, scores),
            can_oppose=True,
        )
        resist = partial(manoeuvres.build_startle_save, scores)
        tries = Number("earlier_tries", Message("Earlier tries"), 0, 0, 99)
        yield "resist_startle", build_rare_pick(
            Message("Resist Startle"), "", resist, tries, can_oppose=True
        )
        if "startle" in scores.ranks:
            startle = partial(manoeuvres.build_feint_check, scores, startle=True)
            yield "startle", build_rare_pick(
                FEATS["startle"].name, "skill:intimidate", startle, can_oppose=True
            )
        if "intuition" in scores.ranks:
            yield "intuition", self._build_pick(
                FEATS["intuition"].name, "bonus:will", build_intuition_attempt
            )
        if "rapid_shot" in scores.ranks:
            yield "rapid_shot", RollDefinition(
                FEATS["rapid_shot"].name,
                "",
                (),
                self._build_rapid_shot,
                can_be_called=False,
            )
        yield "hint", RollDefinition(
            Message("Ask the GM for a hint"),
            "",
            (),
            self._build_hint,
            is_usual=False,
            can_be_called=False,
        )
