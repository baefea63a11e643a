from rules import common
from rules.contest import Contest
from rules.explanation import Term
from rules.fields import Choice, Flag, Number
from rules.nsd20 import condition, point_buy, saves
from rules.nsd20.abilities import ABILITIES, BONUSES, calculate_modifier
from rules.nsd20.attack import Attack
from rules.nsd20.character import Character
from rules.nsd20.check import OBSTACLES, ActionDie, Check, Kind
from rules.nsd20.feats import EVERY_SKILL, FEATS
from rules.nsd20.fight_actions import ActingFighter
from rules.nsd20.ready_made import READY_MADE
from rules.nsd20.skills import SKILLS
from rules.schema import Document, Group, Schema, Table, clean
from rules.sheet_rules import Options
from rules.system import Calculator, System
from rules.text import DisplayText, Message, Translate, format_message

_ACTION_DICE: dict[str, DisplayText] = {
    ActionDie.ADDED.value: Message("Adds a d20"),
    ActionDie.BETTER.value: Message("Keeps the better of two d20s"),
}
_RULES = Group(
    "rules",
    Message("Rules"),
    [
        Choice(
            "action_die",
            Message("An action point"),
            ActionDie.ADDED.value,
            _ACTION_DICE,
        ),
        Number("budget", Message("Character points"), point_buy.BUDGET, 0, 999),
        common.HOUSE_TEXT,
    ],
)
_SKILLS = Table(
    "skills",
    Message("Skills"),
    [
        common.NAME,
        Choice("ability", Message("Ability"), "intelligence", ABILITIES),
        Flag("trained_only", Message("Trained only")),
        common.HELP,
    ],
    max_rows=150,
)

_SCORE = Number("score", Message("Bonus"), 5)
_POINT = Choice("action_die", Message("An action point"), "", {"": "—", **_ACTION_DICE})
_DC = Number("dc", Message("DC"), 15, 0, 99)


def _check(options: Options, kind: Kind = Kind.SKILL) -> Check:
    action_die = ActionDie(options["action_die"]) if options["action_die"] else None
    terms = (Term(options["score"], _SCORE.label),)
    return Check(kind, "", terms, options.get("dc"), action_die=action_die)


def _build_contest(options: Options) -> Contest:
    theirs = _check({"score": options["rival"], "action_die": ""})
    return Contest(
        (_check(options), theirs),
        (Message("Your side"), Message("The rival")),
        "nsd20#opposed",
    )


class NSd20(System):
    key = "nsd20"
    name = "NSd20"
    character = Character
    fighter = ActingFighter
    ready_made = READY_MADE
    calculators = {
        "check": Calculator(Message("Check"), [_SCORE, _DC, _POINT], _check),
        "opposed": Calculator(
            Message("Opposed roll"),
            [_SCORE, Number("rival", Message("The rival's score"), 3), _POINT],
            _build_contest,
        ),
        "attack": Calculator(
            Message("Attack"),
            [_SCORE, Number("dc", Message("Target's Defence"), 15, 0, 99), _POINT],
            lambda options: Attack(_check(options, Kind.ATTACK), 1, 6),
        ),
        "fear": Calculator(
            Message("Fear save"),
            [_SCORE, _DC, _POINT],
            lambda options: saves.FearSave(_check(options, Kind.SAVE), options["dc"]),
        ),
    }
    reference = {
        "abilities": ABILITIES,
        "modifiers": [(score, calculate_modifier(score)) for score in range(4, 20, 2)],
        "bonuses": BONUSES,
        "skills": SKILLS,
        "feats": FEATS,
        "obstacles": list(OBSTACLES.values()),
        "fear_dcs": saves.FEAR_DCS,
        "fear": [
            (max(1, saves.FEAR_STEP * index), condition.NAMES[stage], effect)
            for index, (stage, effect) in enumerate(saves.FEAR_EFFECTS.items())
        ],
        "track": [
            (margin, condition.NAMES[box], condition.NAMES[condition.COMES_WITH[box]])
            for margin, box in zip(condition.list_thresholds(0), condition.TRACK)
        ],
        "point_buy": point_buy,
    }

    def get_house_schema(self, house: Document) -> Schema:
        targets: dict[str, DisplayText] = {EVERY_SKILL: Message("Every skill")}
        targets |= common.get_names(house, "skills", "skill:")
        targets |= {f"ability:{key}": name for key, name in ABILITIES.items()}
        targets |= {f"bonus:{key}": name for key, (name, _ability) in BONUSES.items()}
        targets |= {
            "defence": Message("Defence"),
            "threshold": Message("Damage thresholds"),
        }
        feats = common.build_house_feats_table(Message("Extra feats"), targets, 20)
        return [_RULES, _SKILLS, feats, common.HOUSE_COUNTERS]

    def build_default_house(self, translate: Translate) -> Document:
        skills = {
            key: skill._asdict()
            | {
                "name": format_message(skill.name, translate),
                "help": format_message(skill.help, translate),
            }
            for key, skill in SKILLS.items()
        }
        in_order = sorted(skills.items(), key=lambda item: item[1]["name"])
        return clean(self.get_house_schema({}), {"skills": dict(in_order)})
