from rules.text import DisplayText, Message

ABILITIES: dict[str, DisplayText] = {
    "strength": Message("Strength"),
    "dexterity": Message("Dexterity"),
    "constitution": Message("Constitution"),
    "intelligence": Message("Intelligence"),
    "wisdom": Message("Wisdom"),
    "charisma": Message("Charisma"),
}
# Each with the ability that it adds.
BONUSES: dict[str, tuple[DisplayText, str]] = {
    "attack": (Message("Attack"), "dexterity"),
    "fortitude": (Message("Fortitude"), "constitution"),
    "reflexes": (Message("Reflexes"), "dexterity"),
    "will": (Message("Will"), "wisdom"),
    "initiative": (Message("Initiative"), "dexterity"),
}
SAVES = ("fortitude", "reflexes", "will")


def calculate_modifier(score: int) -> int:
    return (score - 10) // 2
