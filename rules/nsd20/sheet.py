"""What an NSd20 sheet holds."""
from rules import common
from rules.fields import Choice, Damage, Flag, Metres, Number, Text
from rules.nsd20.abilities import ABILITIES, BONUSES
from rules.nsd20.condition import FEAR, NAMES, TICKED
from rules.nsd20.feats import FEATS, MAX_BENEFIT_POINTS
from rules.schema import Document, Group, Row, Schema, Table
from rules.text import DisplayText, Message

TOTAL = Number("total", Message("Typed total"), None)
MELEE, RANGED, THROWN = "melee", "ranged", "thrown"
MAGAZINE, LOOSE_ROUNDS = "magazine", "loose"

_ABILITIES = Table(
    "abilities",
    Message("Abilities"),
    [
        Number("score", Message("Score"), 10, 0, 99),
        Number("total", Message("Typed modifier"), None),
    ],
    rows={key: Row(name) for key, name in ABILITIES.items()},
)
_BONUSES = Table(
    "bonuses",
    Message("Bonuses"),
    [Number("base", Message("Base")), TOTAL],
    rows={key: Row(name) for key, (name, _ability) in BONUSES.items()},
)
_DEFENCE = Group(
    "defence",
    Message("Defence and thresholds"),
    [
        Number("dodge", Message("Dodge bonus")),
        Number("other", Message("Other Defence")),
        Number("total", Message("Typed Defence"), None),
        Number("protection", Message("Protection")),
        Number("threshold", Message("Typed first threshold"), None),
        Flag("elusive", Message("Elusive target")),
    ],
)
_POINTS = Group(
    "points",
    Message("Action points"),
    [
        Number("left", Message("Action points left"), 0, 0, 99),
        Number("bought", Message("Action points bought"), 0, 0, 99),
        Number("intuitions", Message("Intuitions used today"), 0, 0, 99),
    ],
    Message("Rolls spend those left. Buying more adds them to those left."),
)
_CONDITION = Group(
    "condition",
    Message("Wounds and states"),
    [
        Number("wounds", Message("Wounds"), 0, 0, 9_999),
        *(Flag(state.value, NAMES[state]) for state in TICKED),
        Number("dying_saves", Message("Dying saves passed"), 0, 0, 9_999),
        Choice(
            "fear", Message("Fear"), "", {"": "—", **{s.value: NAMES[s] for s in FEAR}}
        ),
        Number("fear_dc", Message("DC of that fear"), None, 0, 99),
        Text("disorders", Message("Disorders"), max_length=300),
    ],
)
WEAPONS = Table(
    "weapons",
    Message("Weapons"),
    [
        common.NAME,
        Text("type", Message("Type")),
        Choice(
            "use",
            Message("Use"),
            MELEE,
            {
                MELEE: Message("Melee"),
                RANGED: Message("Ranged"),
                THROWN: Message("Thrown"),
            },
        ),
        Damage("damage", Message("Damage"), required=True),
        Metres("range", Message("Range increment (m)"), None, 1, 99_999),
        *common.AMMUNITION,
        Choice(
            "feed",
            Message("Reloads with"),
            MAGAZINE,
            {
                MAGAZINE: Message("Magazine or speed loader"),
                LOOSE_ROUNDS: Message("Loose rounds"),
            },
        ),
        Number("total", Message("Typed attack"), None),
        Flag("semi_automatic", Message("Semi-automatic")),
        Flag("damage_is_total", Message("Damage includes Strength")),
    ],
    Message("Without Weapon proficiency in its type, a weapon takes −4."),
)


def get_house_feat_key(key: str) -> str:
    """Apart from the book's, whatever the GM calls it."""
    return f"house:{key}"


def build_schema(house: Document) -> Schema:
    skill_rows = {key: Row(s["name"], s["help"]) for key, s in house["skills"].items()}
    skills: dict[str, DisplayText] = {"": "—", **common.get_names(house, "skills")}
    feats: dict[str, DisplayText] = {"": "—", **{key: FEATS[key].name for key in FEATS}}
    feats |= common.get_names(house, "feats", get_house_feat_key(""))

    def build_mastery_choice(key: str, label: DisplayText) -> Choice:
        return Choice(key, label, "", skills, True, only_for="skill_mastery")

    return [
        _ABILITIES,
        _BONUSES,
        _DEFENCE,
        _POINTS,
        _CONDITION,
        common.build_counters_table(house),
        Table(
            "skills",
            Message("Skills"),
            [Number("ranks", Message("Ranks"), 0, 0, 99), TOTAL],
            rows=skill_rows,
            max_rows=150,
        ),
        Table(
            "feats",
            Message("Feats"),
            [
                Choice("feat", Message("Feat"), "", feats, True, required=True),
                Number("rank", Message("Rank"), 1, 1, 10),
                Text("detail", Message("Weapon, type or note"), max_length=300),
                build_mastery_choice("skill", Message("Skill")),
                build_mastery_choice("second_skill", Message("Second skill")),
            ],
        ),
        Table(
            "benefit_points",
            Message("Skill points from Benefit"),
            [
                Choice("skill", Message("Skill"), "", skills, True, required=True),
                Number("points", Message("Points"), 1, 1, MAX_BENEFIT_POINTS),
            ],
        ),
        WEAPONS,
        common.GEAR,
        common.BACKGROUND,
    ]
