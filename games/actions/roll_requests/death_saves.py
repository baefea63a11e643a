"""Saves against death. A player's wait for the player or the GM, never a deadline."""
import json
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Collection, Iterator

from django.db.models import F

from characters.models import Cause
from characters.sheets import Sheet
from games.access.scene_context import AudienceRequest, SceneContext, get_system_context
from games.actions.dice.cards import create_log_card
from games.actions.effects.recording import get_consequences, record_effects
from games.actions.roll_requests.opening import open_call
from games.actions.sheets.roll_execution import execute_sheet_roll
from games.actions.sheets.versions import change_sheet
from games.actions.timeline import add_item
from games.models.effects import CardEffects
from games.models.roll_requests import Call
from games.models.scenes import Audience, Scene
from games.models.timeline import PerformedBy
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_selection import RollSelection
from rules.consequences import get_consequence
from rules.grades import Grade
from rules.text import Message

_reusable_save_ids: ContextVar[Collection[str]] = ContextVar(
    "reusable_save_ids", default=()
)


@contextmanager
def reuse_saves(item_ids: Collection[str]) -> Iterator[None]:
    """In the block, an NPC whose save is among `item_ids` keeps that result.

    Otherwise, overruling a hit and then overruling it back would roll the save again.
    """
    token = _reusable_save_ids.set(list(item_ids))
    try:
        yield
    finally:
        _reusable_save_ids.reset(token)


def _repeat_earlier_save(
    scene_context: SceneContext, sheet: Sheet, address: AudienceRequest | Audience
) -> bool:
    """Return False if the character has no save to reuse."""
    saves = CardEffects.objects.filter(
        pk__in=_reusable_save_ids.get(), item__voice=sheet.character_id
    )
    for save in saves.exclude(consequences={}).order_by("item__position")[:1]:
        entry = save.item.roll.entry
        consequence = get_consequence(
            get_consequences(save), Grade(json.loads(entry.body)["grade"])
        )
        assert consequence
        changes, report = sheet.character.apply_consequence(consequence)
        report = replace(
            report, title=Message("The save of entry {seq} applies", seq=entry.seq)
        )
        card = create_log_card(
            scene_context, report, voice=sheet.character_id, address=address
        )
        with record_effects(scene_context.scene, CardEffects(item=card)):
            change_sheet(scene_context.viewer, sheet, changes, Cause.ROLL)
        return True
    return False


def handle_damage(
    scene: Scene,
    before: Sheet,
    after: Sheet,
    address: AudienceRequest | Audience = AudienceRequest(),
) -> None:
    if (
        after.character.get_death_save_key()
        and not before.character.get_death_save_key()
    ):
        request_death_saves(scene, after.character_id, 1, address)


def request_death_saves(
    scene: Scene,
    character_id: str,
    count: int,
    address: AudienceRequest | Audience = AudienceRequest(),
) -> None:
    """One after another, for as long as the character is in peril."""
    scene_context = get_system_context(scene, PerformedBy.SERVER)
    for left in reversed(range(count)):
        sheet = load_sheet(scene_context.viewer, character_id)
        key, picks = sheet.character.get_death_save_key(), sheet.character.get_picks()
        if not key or character_id not in scene_context.voices:
            return
        if character_id in scene_context.present:
            pending = Call.objects.filter(
                pick=key, item__pending_actions__character=character_id
            )
            if not pending.update(repeats=F("repeats") + count):
                call = Call(pick=key, repeats=left)
                open_call(scene_context, call, picks, [character_id], address=address)
            return
        if _repeat_earlier_save(scene_context, sheet, address):
            continue
        panel = RollSelection(picks, {"pick": key})
        item = add_item(scene_context, voice=character_id, address=address)
        execute_sheet_roll(
            scene_context, item, sheet, panel, panel.attempt(), kind="check"
        )
