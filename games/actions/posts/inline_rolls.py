"""Makes the rolls typed in a post. Each is made once, and gets an ordinary card."""
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any, Mapping

from games.access.scene_context import SceneContext
from games.actions.dice.cards import record_throws
from games.actions.timeline import add_item
from games.markup.inline_rolls import (
    MAX_REASON,
    ROLL_TOKEN,
    list_roll_reasons,
    parse_inline_rolls,
)
from games.markup.post_source import PostSource
from games.models.scenes import Audience
from games.models.timeline import Item


def roll_inline_dice(
    scene_context: SceneContext,
    post: Item,
    post_source: PostSource,
    audiences: Mapping[int, Audience],
    nonce: str,
) -> PostSource:
    """Each part's rolls share a card, for that part's readers."""
    plan, by_part = parse_inline_rolls(post_source), defaultdict(list)
    for index, (number, throws) in enumerate(plan):
        by_part[number].append(index)
    reasons = list_roll_reasons(post_source)
    numbers: dict[int, str] = {}
    rolls: dict[str, Any] = {}
    for number, indexes in by_part.items():
        card = add_item(
            scene_context, voice=post.voice, address=audiences[number], alias=post.alias
        )
        throws = tuple(throw for index in indexes for throw in plan[index][1])
        words = [reasons[index] for index in indexes]
        # One for each roll of the card, in order.
        limit = MAX_REASON // len(words)
        reason = (
            " · ".join(each[-limit:] or "…" for each in words) if any(words) else ""
        )
        totals = iter(record_throws(card, throws, nonce=nonce, reason=reason))
        # The next secret is picked with this nonce known, so it would prove nothing.
        nonce = ""
        for place, index in enumerate(indexes, start=1):
            numbers[index] = f"{card.roll.entry.seq}.{place}"
            results = (f"{t.expression} = {next(totals, '?')}" for t in plan[index][1])
            rolls[numbers[index]] = {"card": card.pk, "result": ", ".join(results)}
    pending = (numbers[index] for index in range(len(plan)))

    def add_marker(match: re.Match) -> str:
        return f"[[{match[1][:200]} #{next(pending)}]]" if match[1] else match[0]

    text, notes = post_source.rewrite(lambda text: ROLL_TOKEN.sub(add_marker, text))
    return replace(post_source, text=text, notes=notes, rolls=rolls)
