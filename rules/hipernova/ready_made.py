from rules.schema import Document
from rules.system import CharacterPreset
from rules.text import Message, translatable


def _build_aptitudes(*values: int) -> Document:
    keys = ("vigor", "agility", "intellect", "perception", "presence", "technique")
    return {key: {"value": value} for key, value in zip(keys, values)}


READY_MADE = [
    CharacterPreset(
        "Naia Berrocal",
        translatable("A courier pilot who has outrun three blockades and one wedding."),
        {
            "aptitudes": _build_aptitudes(1, 4, 0, 3, 2, 3),
            "weapons": [
                {
                    "name": Message("Blaster pistol"),
                    "damage": "2d6",
                    "range": "20 m",
                    "capacity": 12,
                }
            ],
            "gear": [{"name": Message("Forged flight permits"), "quantity": 3}],
        },
    ),
    CharacterPreset(
        "Oduya Kemp",
        translatable("A retired boarding marine, who now opens doors by asking first."),
        {
            "aptitudes": _build_aptitudes(4, 3, 0, 3, 2, 1),
            "weapons": [{"name": Message("Boarding axe"), "damage": "1d10"}],
            "gear": [{"name": Message("Patched vacuum suit")}],
        },
    ),
    CharacterPreset(
        "Lumen-9",
        translatable(
            "An archive android, searching for the one file it was told to forget."
        ),
        {
            "aptitudes": _build_aptitudes(0, 1, 4, 3, 2, 3),
            "gear": [{"name": Message("Tool kit")}],
        },
    ),
    CharacterPreset(
        translatable("Customs inspector"),
        translatable("Has all day, and a form for everything."),
        {"aptitudes": _build_aptitudes(0, 0, 2, 4, 3, 1)},
        is_npc=True,
    ),
    CharacterPreset(
        translatable("Salvage drone"),
        translatable("Cannot tell a wreck from a ship that is merely parked."),
        {
            "aptitudes": _build_aptitudes(6, 2, -3, 1, -5, 4),
            "weapons": [{"name": Message("Cutting torch"), "damage": "2d8"}],
        },
        is_npc=True,
    ),
]
