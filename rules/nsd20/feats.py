"""The 23 feats. A plain bonus is data here; the rest act where their rule is."""
from dataclasses import dataclass

from rules.text import DisplayText, Message

EVERY_SKILL = "skills"
MAX_BENEFIT_POINTS = 4
MASTERY_BONUS = 4


@dataclass(frozen=True)
class Feat:
    name: DisplayText
    text: DisplayText
    max_rank: int = 1
    # For each rank, on the rolls or numbers named.
    bonus: int = 0
    targets: tuple[str, ...] = ()
    # The label of its tick box. Without one, the bonus always counts.
    situation: DisplayText = ""
    # What the sheet must say about it: "detail" or "skill".
    needs: str = ""


def _list_skills(*keys: str) -> tuple[str, ...]:
    return tuple(f"skill:{key}" for key in keys)


FEATS = {
    "endurance": Feat(
        Message("Endurance"),
        Message(
            "+4 against fatigue, holding your breath, hunger, thirst, heat, cold and "
            "suffocation. You can sleep in armour and wake rested."
        ),
        bonus=4,
        targets=(
            *_list_skills("athletics", "swim"),
            "ability:constitution",
            "bonus:fortitude",
        ),
        situation=Message("against fatigue, breath, hunger, thirst, heat or cold"),
    ),
    "steady_aim": Feat(
        Message("Steady aim"), Message("Aiming costs you none of your Defence.")
    ),
    "martial_arts": Feat(
        Message("Combat martial arts"),
        Message(
            "Unarmed, you count as armed and deal 1d4 + Strength. The GM notes what "
            "ranks II and III do."
        ),
        max_rank=3,
    ),
    "startle": Feat(
        Message("Startle"),
        Message(
            "Feint with Intimidate. The target resists with the best of Sense motive, "
            "Intimidate and Will, +1 for each earlier try in the encounter."
        ),
    ),
    "power_attack": Feat(
        Message("Power attack"),
        Message(
            "Trade up to 5 of your Attack bonus, not counting Dexterity, for as much "
            "damage, until your next turn. It can at most double the damage."
        ),
    ),
    "attractive": Feat(
        Message("Attractive"),
        Message(
            "+4 a rank on Bluff and Diplomacy, with those who might be attracted to "
            "you."
        ),
        max_rank=3,
        bonus=4,
        targets=_list_skills("bluff", "diplomacy"),
        situation=Message("they might be attracted"),
    ),
    "visual_sweep": Feat(
        Message("Visual sweep"),
        Message(
            "+4 on Search within 10 m. To find someone hiding, the DC is their Stealth "
            "result."
        ),
        bonus=4,
        targets=_list_skills("search"),
        situation=Message("within 10 m"),
    ),
    "benefit": Feat(
        Message("Benefit"),
        Message(
            "A privilege agreed with the GM. It may spread up to 4 points over skills."
        ),
        max_rank=10,
        needs="detail",
    ),
    "surgery": Feat(
        Message("Surgery"), Message("You operate without the −4 on Medicine.")
    ),
    "weapon_proficiency": Feat(
        Message("Weapon proficiency"),
        Message(
            "No −4 with one type of weapon. Each exotic weapon is a type of its own."
        ),
        needs="detail",
    ),
    "unarmed_proficiency": Feat(
        Message("Unarmed proficiency"), Message("No −4 when you attack unarmed.")
    ),
    "riposte": Feat(
        Message("Quick riposte"),
        Message(
            "Once a turn, a free attack when your Dodge target misses you in melee."
        ),
    ),
    "far_shot": Feat(
        Message("Far shot"),
        Message(
            "Range increments are half again as long, or double for thrown weapons."
        ),
    ),
    "double_tap": Feat(
        Message("Double tap"),
        Message(
            "With a semi-automatic, spend two rounds for −2 to hit and one more damage "
            "die."
        ),
    ),
    "precise_shot": Feat(
        Message("Precise shot"),
        Message(
            "Firing into a melee is 4 points easier. The GM notes what rank II does."
        ),
        max_rank=2,
    ),
    "rapid_shot": Feat(
        Message("Rapid shot"),
        Message(
            "For an action point, and as many rounds as your Dexterity modifier, a "
            "full attack has one more ranged attack. All of them take −2."
        ),
    ),
    "empathy": Feat(
        Message("Empathy"),
        Message(
            "+2 on the six interaction skills, after watching someone for a minute."
        ),
        bonus=2,
        targets=_list_skills(
            "bluff",
            "diplomacy",
            "handle_animal",
            "intimidate",
            "perform",
            "sense_motive",
        ),
        situation=Message("after a minute's watching"),
    ),
    "attack_focus": Feat(
        Message("Attack speciality"),
        Message("+1 a rank with one named weapon or attack."),
        max_rank=4,
        needs="detail",
    ),
    "dodge": Feat(
        Message("Dodge"),
        Message(
            "+4 Defence against one opponent, whom you may change with each action."
        ),
    ),
    "intuition": Feat(
        Message("Intuition"),
        Message(
            "Pass a Will save at DC 15, and the GM says whether you have a bad "
            "feeling. As many times a day as your Wisdom modifier."
        ),
    ),
    "skill_mastery": Feat(
        Message("Skill mastery"),
        Message("+4 on one skill, or +2 on two. It does not make you trained."),
        needs="skill",
    ),
    "improved_aim": Feat(
        Message("Improved aim"),
        Message("Aiming gives +10 up close, and +4 further away."),
    ),
    "quick_reload": Feat(
        Message("Quick reload"),
        Message(
            "A magazine or speed loader takes a free action, and loose rounds a move "
            "action."
        ),
    ),
}
