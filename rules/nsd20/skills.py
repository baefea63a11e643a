"""The list that a campaign starts with. Feats find a skill by its key, not its name."""
from typing import NamedTuple

from rules.text import DisplayText, Message


class Skill(NamedTuple):
    name: DisplayText
    ability: str
    help: DisplayText = ""
    trained_only: bool = False


SKILLS = {
    "acrobatics": Skill(Message("Acrobatics"), "dexterity"),
    "perform": Skill(Message("Perform"), "charisma"),
    "notice": Skill(Message("Notice"), "wisdom"),
    "athletics": Skill(Message("Athletics"), "strength"),
    "sense_motive": Skill(Message("Sense motive"), "wisdom"),
    "search": Skill(
        Message("Search"), "intelligence", Message("Finds things in a place.")
    ),
    "diplomacy": Skill(Message("Diplomacy"), "charisma"),
    "bluff": Skill(Message("Bluff"), "charisma"),
    "computers": Skill(Message("Computers"), "intelligence", trained_only=True),
    "intimidate": Skill(Message("Intimidate"), "charisma"),
    "investigate": Skill(
        Message("Investigate"),
        "intelligence",
        Message("Draws conclusions from clues and records."),
    ),
    "mechanics": Skill(Message("Mechanics"), "intelligence", trained_only=True),
    "medicine": Skill(Message("Medicine"), "wisdom"),
    "swim": Skill(Message("Swim"), "strength"),
    "profession": Skill(Message("Profession"), "wisdom"),
    "pilot": Skill(Message("Pilot"), "dexterity"),
    "gather_information": Skill(
        Message("Gather information"), "charisma", Message("Asks people.")
    ),
    "stealth": Skill(Message("Stealth"), "dexterity"),
    "survival": Skill(Message("Survival"), "wisdom"),
    "handle_animal": Skill(Message("Handle animal"), "charisma"),
}
