"""What a fighter can do on their turn."""
from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Callable, Iterator, Sequence

from rules.chance import Odds
from rules.combat import ActionResult
from rules.consequences import Consequence
from rules.dice.roller import DiceSource
from rules.explanation import RollReport
from rules.fields import Choice, Field, Flag
from rules.grades import Grade
from rules.nsd20 import manoeuvres, turn
from rules.nsd20.condition import State, require_dying, stabilize
from rules.nsd20.consequences import FEINT_LOST, FEINT_WON
from rules.nsd20.exchange import Exchange
from rules.nsd20.feats import FEATS
from rules.nsd20.fighter import Fighter
from rules.nsd20.picks import Picks, get_d20_details, parse_shot
from rules.nsd20.saves import STABLE
from rules.nsd20.stance import Stance
from rules.nsd20.turn import Action
from rules.nsd20.weapons import UNARMED, Weapon
from rules.redaction import RedactedContest
from rules.sheet_rules import Attempt, Changes, Options, Rollable, RollDefinition
from rules.text import DisplayText, Message, RuleError

# A player types these for a lone roll. In a fight they are known.
_KNOWN = ("defence", "aimed", "elusive_target")
_EFFORT = Flag("effort", Message("Strenuous, such as running"))
_RULE = "nsd20#actions"


@dataclass(frozen=True)
class _Target(Choice):
    def parse(self, raw: Any) -> str:
        if raw not in self.choices:
            raise RuleError(Message("That one is out of reach now. Choose another."))
        return raw


@dataclass(frozen=True)
class _Then:
    test: Rollable
    action_result_from: Callable[[Any], ActionResult]

    def roll(self, draw: DiceSource) -> ActionResult:
        return self.action_result_from(self.test.roll(draw))

    def calculate_odds(self) -> Odds:
        return self.test.calculate_odds()


class Actions:
    def __init__(self, me: Fighter, others: Sequence[Fighter]) -> None:
        self.me, self.scores, self.stance = me, me.scores, me.stance
        living = (other for other in others if not other.has(State.DEAD))
        likeliest_first = sorted(
            living, key=lambda other: (other.is_ally == me.is_ally, other.is_down)
        )
        self.others = {other.id: other for other in likeliest_first}

    @cached_property
    def _on_sheet(self) -> dict[str, RollDefinition]:
        return dict(Picks(self.scores))

    def __iter__(self) -> Iterator[tuple[str, RollDefinition]]:
        if self.others:
            yield from self._iter_targeted_actions()
        for key, row in self.scores.sheet["weapons"].items():
            if row["capacity"] and row["loaded"] not in (None, row["capacity"]):
                label = Message("Reload {weapon}", weapon=row["name"])
                left = f"{row['loaded']}/{row['capacity']}"
                reload = partial(self._reload, Weapon(self.scores, key), label)
                yield f"reload:{key}", RollDefinition(
                    label, left, (), reload, not row["loaded"]
                )
        if "rapid_shot" in self.scores.ranks and not self.stance.rapid_rounds:
            yield "rapid_shot", RollDefinition(
                FEATS["rapid_shot"].name, "", (), self._build_rapid_shot
            )
        yield "move", self._build_simple_action(
            Message("Move"), Action.MOVE, changes_place=True
        )
        for action in (Action.STEP, Action.MOVE, Action.STANDARD, Action.FULL_ROUND):
            label = Message("Other: {action}", action=turn.NAMES[action])
            pick = self._build_simple_action(label, action)
            yield f"other:{action.value}", replace(pick, is_usual=False)

    def _iter_targeted_actions(self) -> Iterator[tuple[str, RollDefinition]]:
        target = self._build_target_choice(list(self.others.values()))
        unused = _KNOWN if self.stance.rapid_rounds else (*_KNOWN, "rapid_shot")
        for key in (*self.scores.sheet["weapons"], UNARMED):
            attack = partial(self._build_attack, Weapon(self.scores, key))
            yield self._build_targeted_action(f"weapon:{key}", target, attack, unused)
        yield "aim", RollDefinition(Message("Aim"), "", [target], self._build_aim)
        if "dodge" in self.scores.ranks:
            yield "dodge", RollDefinition(
                FEATS["dodge"].name, "", [target], self._build_dodge
            )
        yield self._build_targeted_action("feint", target, self._build_feint)
        if "startle" in self.scores.ranks:
            yield self._build_targeted_action(
                "startle", target, partial(self._build_feint, startle=True)
            )
        if dying := [o for o in self.others.values() if o.has(State.DYING)]:
            dying.sort(key=lambda other: other.is_ally != self.me.is_ally)
            key, pick = self._build_targeted_action(
                "first_aid", self._build_target_choice(dying), self._build_first_aid
            )
            yield key, replace(pick, is_usual=True)

    def _build_target_choice(self, among: Sequence[Fighter]) -> Choice:
        names: dict[str, DisplayText] = {other.id: other.name for other in among}
        usual = self.stance.aims_at if self.stance.aims_at in names else among[0].id
        return _Target("target", Message("Target"), usual, names)

    def _build_targeted_action(
        self,
        key: str,
        target: Field,
        attempt: Callable[[Options], Attempt],
        unused: Sequence[str] = (),
    ) -> tuple[str, RollDefinition]:
        """One of the sheet's own rolls, with a target."""
        pick = self._on_sheet[key]
        options = [target, *(each for each in pick.options if each.key not in unused)]
        return key, replace(pick, options=options, attempt=attempt, can_oppose=False)

    def _spend(self, action: Action, *, effort: bool = False, **how: bool) -> Stance:
        stance = self.stance.after(action, self.scores.condition, **how)
        exerts = effort and self.me.has(State.DISABLED)
        return replace(stance, has_exerted=stance.has_exerted or exerts)

    def _get_warning(self, after: Stance) -> DisplayText:
        if after.has_exerted and not self.stance.has_exerted:
            return Message(
                "{name} is disabled: this effort leaves them dying next round.",
                name=self.me.name,
            )
        return ""

    def _build_result(
        self, report: RollReport, stance: Stance, cost: Changes | None = None
    ) -> ActionResult:
        return ActionResult(
            report, {self.me.id: cost or {}}, {self.me.id: stance.memory()}
        )

    def _build_simple_action(
        self, label: DisplayText, action: Action, **how: bool
    ) -> RollDefinition:
        def build_attempt(options: Options) -> Attempt:
            stance = self._spend(action, effort=options["effort"], **how)
            action_result = self._build_result(RollReport(label, _RULE), stance)
            return Attempt(action_result, warning=self._get_warning(stance))

        return RollDefinition(label, "", [_EFFORT], build_attempt)

    def _build_attack(self, weapon: Weapon, options: Options) -> Attempt:
        target, before = self.others[options["target"]], self.stance
        shot = replace(
            parse_shot(options),
            defence=target.get_defence_against(self.me),
            aimed=before.aims_at == target.id and not before.has_just_aimed,
            elusive_target=target.scores.sheet["defence"]["elusive"],
        )
        if before.power:
            shot = replace(shot, power_attack=before.power)
        if before.has_second_shot:
            shot, action = replace(shot, rapid_shot=True), Action.FREE
        else:
            action = Action.FULL_ROUND if shot.rapid_shot else Action.STANDARD
        stance = self._spend(action, effort=True).clear_feint(target.id)
        memory = stance.memory(
            power=shot.power_attack, has_second_shot=action == Action.FULL_ROUND
        )
        exchange = Exchange(self.me, target, weapon, shot, weapon.attack(shot), memory)
        return Attempt(
            exchange,
            weapon.cost(shot),
            has_secret_odds=target.has_hidden_stats,
            warning=self._get_warning(stance),
        )

    def _build_aim(self, options: Options) -> Attempt:
        target = self.others[options["target"]]
        stance = self._spend(Action.FULL_ROUND)
        report = RollReport(
            Message("Aims at {name}", name=target.name), "nsd20#attacks"
        )
        stance = replace(stance, aims_at=target.id, has_just_aimed=True)
        return Attempt(self._build_result(report, stance))

    def _build_dodge(self, options: Options) -> Attempt:
        target = self.others[options["target"]]
        report = RollReport(Message("Dodges {name}", name=target.name), "nsd20#feats")
        stance = replace(self._spend(Action.FREE), dodges=target.id)
        return Attempt(self._build_result(report, stance))

    def _reload(self, weapon: Weapon, label: DisplayText, options: Options) -> Attempt:
        full = {f"weapons.{weapon.key}.loaded": weapon.row["capacity"]}
        stance = self._spend(weapon.get_reload_action())
        return Attempt(self._build_result(RollReport(label, _RULE), stance, full))

    def _build_rapid_shot(self, options: Options) -> Attempt:
        rounds, cost = manoeuvres.start_rapid_shot(self.scores)
        report = manoeuvres.build_rapid_shot_report(rounds)
        stance = replace(self._spend(Action.FREE), rapid_rounds=rounds)
        return Attempt(
            self._build_result(
                report.redact_stats(terms=self.me.has_hidden_stats), stance, cost
            )
        )

    def _spend_action_point(self, options: Options) -> Changes:
        return self.scores.spend_action_point() if options["action_point"] else {}

    def _build_feint(self, options: Options, *, startle: bool = False) -> Attempt:
        me, target = self.me, self.others[options["target"]]
        tries = target.stance.startle_tries
        contest = manoeuvres.build_feint_contest(
            self.scores,
            target.scores,
            (me.name, target.name),
            startle=startle,
            earlier_tries=tries,
            **get_d20_details(options),
        )
        stance, cost = self._spend(Action.STANDARD), self._spend_action_point(options)

        def convert_result(result: Any) -> ActionResult:
            won = replace(stance, has_feinted=target.id)
            action_result = self._build_result(
                result.report, won if result.winner == 0 else stance, cost
            )
            action_result.memories[target.id] = target.stance.memory(
                startle_tries=tries + startle
            )
            for grade, rule in (Grade.SUCCESS, FEINT_WON), (Grade.FAILURE, FEINT_LOST):
                action_result.consequences[grade] = Consequence(
                    rule, character_id=target.id
                )
            return action_result

        duel = RedactedContest(contest, (me.has_hidden_stats, target.has_hidden_stats))
        return Attempt(
            _Then(duel, convert_result), cost, has_secret_odds=target.has_hidden_stats
        )

    def _build_first_aid(self, options: Options) -> Attempt:
        patient = self.others[options["target"]]
        require_dying(patient.scores.condition)
        check = manoeuvres.build_first_aid_check(
            self.scores, **get_d20_details(options)
        )
        stance, cost = self._spend(Action.STANDARD), self._spend_action_point(options)

        def convert_result(result: Any) -> ActionResult:
            report = result.report.redact_stats(terms=self.me.has_hidden_stats)
            title = Message("{name}: {what}", name=report.title, what=patient.name)
            outcome = Message("Stabilised") if result.success else report.outcome
            action_result = self._build_result(
                replace(report, title=title, outcome=outcome), stance, cost
            )
            action_result.consequences[Grade.SUCCESS] = Consequence(
                STABLE, character_id=patient.id
            )
            if result.success:
                after = stabilize(patient.scores.condition)
                action_result.sheets[patient.id] = after.convert_to_changes()
            return action_result

        return Attempt(_Then(check, convert_result), cost)


class ActingFighter(Fighter):
    def actions(self, others: Sequence[Any]) -> dict[str, RollDefinition]:
        return dict(Actions(self, others))
