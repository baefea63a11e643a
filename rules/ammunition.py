from typing import Any

from rules.sheet_rules import Changes
from rules.text import Message, RuleError


def spend_rounds(key: str, weapon: dict[str, Any], rounds: int = 1) -> Changes:
    """Spend rounds. A weapon with its ammunition left empty never runs out."""
    loaded = weapon["capacity"] if weapon["loaded"] is None else weapon["loaded"]
    if loaded is None:
        return {}
    if loaded < rounds:
        reason = Message(
            "{weapon} has {loaded} loaded, and this needs {rounds}.",
            weapon=weapon["name"],
            loaded=loaded,
            rounds=rounds,
        )
        raise RuleError(reason)
    return {f"weapons.{key}.loaded": loaded - rounds}
