from typing import Any

from rules.nsd20.abilities import ABILITIES, BONUSES
from rules.schema import Document
from rules.system import CharacterPreset
from rules.text import Message, translatable

_FIREARMS, _BLADES = Message("Firearms"), Message("Blades")
_PISTOL = {
    "name": Message("Service pistol"),
    "type": _FIREARMS,
    "use": "ranged",
    "damage": "2d6",
    "range": 10,
    "capacity": 12,
    "semi_automatic": True,
}
_KNIFE = {"name": Message("Knife"), "type": _BLADES, "damage": "1d4"}


def _build_sheet(
    scores: tuple[int, ...],
    bases: tuple[int, ...],
    points: int,
    skills: dict[str, int],
    **rest: Any,
) -> Document:
    return {
        "abilities": {key: {"score": score} for key, score in zip(ABILITIES, scores)},
        "bonuses": {key: {"base": base} for key, base in zip(BONUSES, bases)},
        "points": {"left": points, "bought": points},
        "skills": {key: {"ranks": ranks} for key, ranks in skills.items()},
        **rest,
    }


def _build_feats(*keys: str, trained_in: Message | None = None) -> list[dict[str, Any]]:
    proficiency = (
        [{"feat": "weapon_proficiency", "detail": trained_in}] if trained_in else []
    )
    return [*proficiency, *({"feat": key} for key in keys)]


READY_MADE = [
    CharacterPreset(
        "Marga Iturbe",
        translatable("A port detective who remembers every face, and forgives few."),
        _build_sheet(
            (12, 16, 14, 16, 16, 14),
            (4, 3, 3, 4),
            8,
            {
                "search": 8,
                "investigate": 8,
                "sense_motive": 8,
                "gather_information": 6,
                "notice": 6,
            },
            defence={"protection": 2},
            feats=_build_feats(
                "double_tap", "visual_sweep", "intuition", trained_in=_FIREARMS
            ),
            weapons=[_PISTOL],
            gear=[{"name": Message("Armoured coat")}],
        ),
    ),
    CharacterPreset(
        "Bashir Quintana",
        translatable("A field surgeon with steady hands and an unsteady past."),
        _build_sheet(
            (10, 14, 14, 18, 18, 16),
            (2, 3, 3, 5),
            8,
            {
                "medicine": 10,
                "diplomacy": 8,
                "computers": 6,
                "notice": 6,
                "profession": 6,
            },
            feats=_build_feats("surgery", "empathy", "dodge", trained_in=_BLADES),
            weapons=[_KNIFE],
            gear=[{"name": Message("Medical kit")}],
        ),
    ),
    CharacterPreset(
        "Runa Solheim",
        translatable("An ice miner who settles arguments, and then apologises."),
        _build_sheet(
            (18, 14, 18, 10, 12, 14),
            (5, 5, 3, 2),
            8,
            {"athletics": 10, "intimidate": 8, "mechanics": 8, "survival": 6},
            defence={"protection": 1},
            feats=_build_feats("martial_arts", "power_attack", "endurance", "startle"),
            gear=[{"name": Message("Tool kit")}],
        ),
    ),
    CharacterPreset(
        translatable("Corporate guard"),
        translatable("Two weeks from retirement, as he tells everyone."),
        _build_sheet(
            (12, 12, 12, 10, 10, 10),
            (2, 2, 1, 1),
            0,
            {"notice": 4, "intimidate": 4},
            defence={"protection": 3},
            feats=_build_feats(trained_in=_FIREARMS),
            weapons=[_PISTOL],
        ),
        is_npc=True,
    ),
    CharacterPreset(
        translatable("Duct stalker"),
        translatable("Something that the terraformers did not list in the cargo."),
        _build_sheet(
            (16, 18, 14, 3, 14, 6),
            (3, 3, 3, 1),
            0,
            {"stealth": 8, "athletics": 6, "notice": 6},
            feats=_build_feats("dodge", "riposte", trained_in=Message("Claws")),
            weapons=[{"name": Message("Claws"), "damage": "1d8"}],
        ),
        is_npc=True,
    ),
]
