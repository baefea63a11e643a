"""The card that asks for a roll. Call under the campaign's lock."""
from datetime import timedelta
from typing import Any, Mapping

from django.utils import timezone

from games.access.scene_context import SceneContext
from games.actions.dice.cards import create_log_card
from games.actions.notifications.lifecycle import notify
from games.models.notifications import NoticeKind
from games.models.pending_actions import PendingActionKind
from games.models.roll_requests import Call
from rules.explanation import RollReport
from rules.fields import Field, Flag
from rules.sheet_rules import RollDefinition
from rules.system import is_difficulty
from rules.text import DisplayText, Message


def _describe_option(option: Field, value: Any) -> DisplayText:
    if isinstance(option, Flag):
        return option.label
    label = Message("Difficulty") if is_difficulty(option) else option.label
    return Message("{name}: {what}", name=label, what=option.describe(value))


def _report(call: Call, pick: RollDefinition) -> RollReport:
    given = [
        (option, call.options[option.key])
        for option in pick.options
        if call.options.get(option.key) not in (None, "", [], ())
        and call.options[option.key] is not False
    ]
    notes = [_describe_option(*each) for each in given if not is_difficulty(each[0])]
    # A typed number overrides the list above it.
    difficulty = [_describe_option(*each) for each in given if is_difficulty(each[0])][
        -1:
    ]
    title = Message("Roll {what}", what=pick.label)
    if call.opponent:
        title = Message(
            "Roll {what} against {name}", what=pick.label, name=call.opponent.name
        )
        return RollReport(title, notes=tuple(notes))
    if call.is_hidden:
        notes.insert(0, Message("The difficulty is hidden."))
        return RollReport(title, notes=tuple(notes), hidden_notes=tuple(difficulty))
    return RollReport(title, notes=(*difficulty, *notes))


def open_call(
    scene_context: SceneContext,
    call: Call,
    picks: Mapping[str, RollDefinition],
    character_ids: list[str],
    *,
    within: timedelta | None = None,
    awaits_players: bool = True,
    **card: Any,
) -> None:
    """Save the call, and pending action its characters."""
    pick = picks[call.pick]
    call.item = create_log_card(
        scene_context,
        _report(call, pick),
        kind="call",
        asked={key: scene_context.present[key] for key in character_ids},
        is_lethal=pick.is_lethal,
        alternatives={
            key: picks[key].label for key in pick.alternatives if key in picks
        },
        **card,
    )
    call.save(force_insert=True)
    for character_id in character_ids:
        call.item.pending_actions.create(
            scene=scene_context.scene,
            kind=PendingActionKind.ROLL,
            character_id=character_id,
            due_at=timezone.now() + within if within else None,
        )
    if awaits_players:
        notify(
            scene_context.viewer.campaign,
            NoticeKind.ROLL,
            character_ids,
            item=call.item,
        )
