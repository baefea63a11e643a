"""The published game's character points. A guide: it warns, and never blocks."""
from math import ceil
from typing import Iterator

from rules.explanation import Term, Terms, sum_terms
from rules.nsd20.abilities import ABILITIES, BONUSES, SAVES
from rules.nsd20.scores import Scores
from rules.text import DisplayText, Message

BUDGET = 70
FREE_ABILITY_SCORE = 10
RANKS_PER_POINT = 4
ABILITY_CAP, BONUS_CAP, ACTION_POINT_CAP, RANK_CAP = 20, 5, 10, 10
_BOUGHT_BONUSES = ("attack", *SAVES)


def calculate_spending(scores: Scores) -> Terms:
    sheet, free = scores.sheet, FREE_ABILITY_SCORE
    ranks = sum(sheet["skills"][key]["ranks"] for key in scores.house["skills"])
    return (
        Term(
            sum(sheet["abilities"][key]["score"] - free for key in ABILITIES),
            Message("Abilities"),
        ),
        Term(
            sum(sheet["bonuses"][key]["base"] for key in _BOUGHT_BONUSES),
            Message("Bonuses"),
        ),
        Term(ceil(ranks / RANKS_PER_POINT), Message("Skills")),
        Term(sum(row["rank"] for row in sheet["feats"].values()), Message("Feats")),
        Term(sheet["points"]["bought"], Message("Action points")),
    )


def iter_excesses(scores: Scores) -> Iterator[DisplayText]:
    sheet, house = scores.sheet, scores.house
    capped = [
        (
            Message("Character points"),
            sum_terms(calculate_spending(scores)),
            house["rules"]["budget"],
        ),
        *(
            (ABILITIES[key], sheet["abilities"][key]["score"], ABILITY_CAP)
            for key in ABILITIES
        ),
        *(
            (BONUSES[key][0], sheet["bonuses"][key]["base"], BONUS_CAP)
            for key in _BOUGHT_BONUSES
        ),
        *(
            (s["name"], sheet["skills"][k]["ranks"], RANK_CAP)
            for k, s in house["skills"].items()
        ),
        (Message("Action points"), sheet["points"]["bought"], ACTION_POINT_CAP),
    ]
    for name, value, cap in capped:
        if value > cap:
            yield Message(
                "{name}: {value} is over the usual {cap}.",
                name=name,
                value=value,
                cap=cap,
            )
