"""Cards in a scene, each with its entry in the log. Call under the campaign's lock."""
import logging
from typing import Any, Callable, Sequence

from django.db import transaction

from games.access.scene_context import AudienceRequest, SceneContext
from games.access.viewer import GM_KEY
from games.actions.dice.log import NextEntry
from games.actions.timeline import add_item
from games.models.dice import Roll
from games.models.scenes import Audience
from games.models.timeline import Item
from rules.dice import roller
from rules.dice.expression import Throw
from rules.dice.roller import DiceSource
from rules.explanation import RollReport

logger = logging.getLogger(__name__)

EntryData = dict[str, Any]


def get_entry_context(member_id: str, item: Item) -> EntryData:
    name = item.character.name if item.character else item.alias
    character = {"id": item.character_id, "name": name} if name else None
    return {"member": member_id, "character": character, "scene": item.scene_id}


def record(
    item: Item,
    resolve: Callable[[DiceSource], tuple[EntryData, EntryData]],
    *,
    kind: str,
    nonce: str = "",
    then: Callable[[], None] = lambda: None,
    **facts: Any,
) -> None:
    """Once a die is drawn an entry is written, or an error would be a second try.

    `resolve` gives the result, and anything about it that only the GMs may read. That
    goes in a second entry: were it first, it would pick a new secret for these dice
    with the roller's nonce already known.
    """
    campaign, context = item.scene.campaign, get_entry_context(item.author_id, item)
    facts = {"reason": "", "declared": [], **facts, **context}
    facts["audience"] = item.audience.kind
    if item.stand_in:
        facts["stand_in"] = item.stand_in
    entry = NextEntry(campaign, nonce)
    try:
        with transaction.atomic():
            result, hidden = resolve(entry.draw)
            roll = Roll(item=item, entry=entry.write(kind, item, **facts, **result))
            if hidden:
                hidden = context | hidden | {"entry": roll.entry.seq}
                roll.hidden_entry = NextEntry(campaign).write(
                    "hidden", item, is_hidden=True, **hidden
                )
            roll.save(force_insert=True)
            then()
    except Exception:
        logger.exception("A roll could not be applied, and is logged as voided")
        Roll.objects.create(item=item, entry=entry.write("voided", item, **facts))


def record_throws(item: Item, throws: Sequence[Throw], **facts: Any) -> list[int]:
    """Their totals, or none if the roll was voided."""
    results: list[roller.Result] = []

    def resolve(draw: DiceSource) -> tuple[EntryData, EntryData]:
        results.extend(roller.roll(throws, draw))
        return {"result": [result.serialize() for result in results]}, {}

    record(item, resolve, kind="roll", declared=list(map(str, throws)), **facts)
    return [result.total for result in results]


def record_report(
    item: Item,
    play: Callable[[DiceSource], RollReport],
    *,
    then: Callable[[RollReport], None] = lambda report: None,
    hidden: EntryData | None = None,
    **facts: Any,
) -> None:
    reports = []

    def resolve(draw: DiceSource) -> tuple[EntryData, EntryData]:
        reports.append(report := play(draw))
        shown: EntryData = {"report": report.serialize(in_public=True)}
        if report.grade:
            shown["grade"] = report.grade.value
        if not (hidden or report.has_secrets):
            return shown, {}
        return shown, {"report": report.serialize(), **(hidden or {})}

    record(item, resolve, then=lambda: then(*reports), **facts)


def create_log_card(
    scene_context: SceneContext,
    report: RollReport,
    *,
    address: AudienceRequest | Audience = AudienceRequest(),
    voice: str = GM_KEY,
    kind: str = "ruling",
    submission: str | None = None,
    **facts: Any,
) -> Item:
    """A card that needs no die."""
    item = add_item(scene_context, voice=voice, address=address, submission=submission)
    record_report(item, lambda draw: report, kind=kind, **facts)
    return item
