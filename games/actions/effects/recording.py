"""Records a card's effects while they happen. Call under the campaign's lock."""
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Iterable, Iterator

from characters.models import Cause, SheetVersion
from games.actions.effects.tracker import read_tracker
from games.actions.timeline import get_last_position
from games.models.effects import CardEffects
from games.models.pending_actions import PendingAction
from games.models.scenes import Scene
from rules.consequences import Consequence, Consequences
from rules.grades import Grade


@dataclass
class _Recording:
    effects: CardEffects
    # By character id, the number of the first sheet version written.
    first_numbers: dict[str, int] = field(default_factory=dict)


# A follow-up's effects are recorded on it, and on the card that triggered it.
_recordings: ContextVar[tuple[_Recording, ...]] = ContextVar("recordings", default=())


def record_sheet_version(character_id: str, number: int) -> None:
    for recording in _recordings.get():
        recording.first_numbers.setdefault(character_id, number)


def record_resolved_requests(pending_actions: Iterable[PendingAction]) -> None:
    for recording in _recordings.get():
        requests = (
            [pending_action.item_id, pending_action.character_id]
            for pending_action in pending_actions
        )
        recording.effects.resolved_requests.extend(requests)


def set_consequences(effects: CardEffects, consequences: Consequences) -> None:
    effects.consequences = {
        grade.value: {
            "rule": each.rule,
            "amount": each.amount,
            "character_id": each.character_id,
        }
        for grade, each in consequences.items()
    }


def get_consequences(effects: CardEffects) -> Consequences:
    return {
        Grade(name): Consequence(
            fields["rule"], fields["amount"], fields["character_id"]
        )
        for name, fields in effects.consequences.items()
    }


@contextmanager
def record_effects(
    scene: Scene, effects: CardEffects, *, with_tracker: bool = False
) -> Iterator[CardEffects]:
    """Add to `effects` what the block does to sheets, to `scene` and to its fight.

    The block sets `effects.item` if it is not set. Every item that the block adds after
    that card is a follow-up.
    """
    outer, recording = _recordings.get(), _Recording(effects)
    effects.is_follow_up |= bool(outer)
    last_position = get_last_position(scene)
    if with_tracker:
        effects.tracker_before = read_tracker(scene.pk)
    token = _recordings.set((*outer, recording))
    try:
        yield effects
    finally:
        _recordings.reset(token)
    if with_tracker:
        effects.tracker_after = read_tracker(scene.pk)
    added = scene.items.filter(position__gt=max(last_position, effects.item.position))
    effects.follow_up_ids += added.order_by("position").values_list("pk", flat=True)
    effects.save()
    for character_id, first_number in recording.first_numbers.items():
        _save_sheet_effect(effects, character_id, first_number)


def _save_sheet_effect(
    effects: CardEffects, character_id: str, first_number: int
) -> None:
    versions = SheetVersion.objects.filter(
        character=character_id, number__gte=first_number
    )
    # A voided roll's versions have been rolled back.
    if causes := list(versions.order_by("number").values_list("cause", flat=True)):
        effects.sheet_effects.create(
            character_id=character_id,
            first_number=first_number,
            last_number=first_number + len(causes) - 1,
            is_from_turn=causes[0] == Cause.TIME,
        )
