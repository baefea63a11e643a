"""Works out what reverting a card would change, and what stands in the way.

It writes nothing, so the preview and the reversal use the same plan.
"""
import json
from dataclasses import dataclass, field
from typing import Any, Collection

from characters.models import Character, SheetVersion
from characters.rulebook import serialize_document
from characters.sheets import Sheet, list_differences
from games.access.viewer import Viewer
from games.actions.effects.tracker import get_changed_ids, read_tracker
from games.models.dice import Roll
from games.models.effects import CardEffects, SheetEffect
from games.models.fights import Combatant, Phase
from games.models.roll_requests import Call
from games.models.scenes import AudienceKind
from games.models.timeline import Item
from games.selectors.sheets.loading import load_sheet
from rules.schema import flatten
from rules.sheet_rules import Changes
from rules.text import DisplayText, Message


@dataclass
class SheetReversal:
    name: str
    current: Sheet
    changes: Changes = field(default_factory=dict)

    @property
    def result(self) -> Sheet:
        return self.current.replace_document(self.current.changed(self.changes))


@dataclass
class ReversalPlan:
    # By character id. A sheet with a conflict is not here, and is left as it is.
    sheets: dict[str, SheetReversal] = field(default_factory=dict)
    blocked_character_ids: set[str] = field(default_factory=set)
    restores_tracker: bool = False
    tracker_changes: list[DisplayText] = field(default_factory=list)
    follow_ups: list[Item] = field(default_factory=list)
    # Each a request's card, and the id and name of the character who must roll again.
    reopened_requests: list[tuple[Item, str, str]] = field(default_factory=list)
    conflicts: list[DisplayText] = field(default_factory=list)

    def describe_changes(self) -> list[DisplayText]:
        lines = [
            line for each in self.sheets.values() for line in _describe_sheet(each)
        ]
        lines += self.tracker_changes
        for item in self.follow_ups:
            if hasattr(item, "roll"):
                lines.append(
                    Message("Entry {seq} is withdrawn.", seq=item.roll.entry.seq)
                )
            else:
                lines.append(Message("Its prepared narration is deleted."))
        return lines + [
            Message(
                "Entry {seq} waits for a roll by {name} again.",
                seq=item.roll.entry.seq,
                name=name,
            )
            for item, _character_id, name in self.reopened_requests
        ]


def _describe_sheet(reversal: SheetReversal) -> list[DisplayText]:
    sheet = reversal.current
    documents = serialize_document(sheet.document), serialize_document(
        reversal.result.document
    )
    return [
        Message("{name}: {what}", name=reversal.name, what=each.describe())
        for each in list_differences(sheet.rulebook, *documents)
    ]


def _get_row(path: str) -> str:
    return path.rpartition(".")[0]


def _merge_reversal(
    states: list[Changes], current: Changes, unchanged_paths: Collection[str]
) -> Changes | None:
    """Return the changes that take `current` back to `states[0]`, or None on conflict.

    `states` are the flattened sheet before the card, and after each of its versions.
    """
    first, last = states[0], states[-1]
    paths = set(current).intersection(*states).difference(unchanged_paths)
    touched = {
        path for path in paths if any(state[path] != first[path] for state in states)
    }
    rows = set(map(_get_row, touched))
    related = [path for path in paths if _get_row(path) in rows]
    # The sheet may be at an intermediate state, if a follow-up was withdrawn alone.
    if any(all(current[path] == state[path] for path in related) for state in states):
        return {path: first[path] for path in touched}
    changed = [path for path in touched if first[path] != last[path]]
    if any(current[path] not in (first[path], last[path]) for path in changed):
        return None
    return {path: first[path] for path in changed}


def _describe_later_changes(effect: SheetEffect) -> list[DisplayText]:
    """Name the cards, or else the edit, that changed the sheet after `effect`."""
    name = effect.character.name
    later = SheetEffect.objects.filter(
        character=effect.character_id,
        first_number__gt=effect.last_number,
        card__item__roll__withdrawn_because="",
    ).exclude(card=effect.card_id)
    if seqs := sorted(
        set(later.values_list("card__item__roll__entry__seq", flat=True))
    ):
        entries = ", ".join(map(str, seqs))
        return [
            Message(
                "The sheet of {name} was changed later, by entries: {entries}.",
                name=name,
                entries=entries,
            )
        ]
    versions = SheetVersion.objects.filter(character=effect.character_id)
    latest = versions.latest("number")
    return [
        Message(
            "The sheet of {name} was changed later, by {author} (version {number}).",
            name=name,
            author=latest.author_name,
            number=latest.number,
        )
    ]


def _plan_sheets(
    plan: ReversalPlan, viewer: Viewer, effects: CardEffects, keeps_cost: bool
) -> None:
    # The latest first: overruling adds to a card's effects.
    for effect in effects.sheet_effects.select_related("character").order_by("-pk"):
        key = effect.character_id
        if key in plan.blocked_character_ids or (
            effect.is_from_turn and not plan.restores_tracker
        ):
            continue
        reversal = plan.sheets.setdefault(
            key, SheetReversal(effect.character.name, load_sheet(viewer, key))
        )
        numbers = range(effect.first_number - 1, effect.last_number + 1)
        states = [
            flatten(load_sheet(viewer, key, number).document) for number in numbers
        ]
        unchanged_paths = (
            effects.cost_paths if keeps_cost and key == effects.item.voice else ()
        )
        changes = _merge_reversal(
            states, flatten(reversal.result.document), unchanged_paths
        )
        if changes is None:
            _block_sheet(plan, key, _describe_later_changes(effect))
        else:
            reversal.changes |= changes


def _block_sheet(
    plan: ReversalPlan, character_id: str, conflicts: list[DisplayText]
) -> None:
    plan.sheets.pop(character_id, None)
    plan.blocked_character_ids.add(character_id)
    plan.conflicts += conflicts


def _plan_tracker(plan: ReversalPlan, effects: CardEffects) -> None:
    before, after = effects.tracker_before, effects.tracker_after
    current = read_tracker(effects.item.scene_id)
    if not (before and after and current):
        return
    changed_ids = get_changed_ids(before, after)
    combatants = Combatant.objects.filter(pk__in=changed_ids).order_by("position")
    names = {
        str(pk): name for pk, name in combatants.values_list("pk", "character__name")
    }
    # With none of them left, that fight has ended.
    if not names:
        return
    moved_ids = names.keys() & get_changed_ids(after, current)
    if current["round"] != after["round"]:
        plan.conflicts.append(
            Message("The fight has gone on to round {number}.", number=current["round"])
        )
    elif moved_ids:
        moved = ", ".join(names[pk] for pk in names if pk in moved_ids)
        plan.conflicts.append(
            Message("The turn has changed since for: {names}.", names=moved)
        )
    else:
        plan.restores_tracker = True
        plan.tracker_changes = [
            Message("{name} gets back the turn and its actions.", name=name)
            for pk, name in names.items()
            if before["combatants"][pk]["phase"] == Phase.UP
        ]
        if before["round"] != after["round"]:
            plan.tracker_changes.append(
                Message("The fight returns to round {number}.", number=before["round"])
            )


def _find_standing_answers(request: Item) -> list[Roll]:
    seq = request.roll.entry.seq
    rolls = Roll.objects.filter(
        item__scene=request.scene_id,
        item__position__gt=request.position,
        entry__body__contains=f'"call": true, "entry": {seq},',
        withdrawn_because="",
    )
    return list(rolls.select_related("entry", "item"))


def _plan_follow_ups(plan: ReversalPlan, effects: CardEffects) -> None:
    items = Item.objects.filter(pk__in=effects.follow_up_ids).order_by("position")
    for item in items.select_related("roll__entry", "post", "call"):
        if hasattr(item, "post"):
            if not item.post.deleted_by:
                plan.follow_ups.append(item)
            continue
        entry: dict[str, Any] = json.loads(item.roll.entry.body)
        # The start of a turn, such as one lost to a stun, stays while the tracker does.
        is_turn_start = entry["kind"] == "fight" and not plan.restores_tracker
        if item.roll.withdrawn_because or is_turn_start:
            continue
        answers = _find_standing_answers(item) if hasattr(item, "call") else []
        for answer in answers:
            conflict = Message(
                "Entry {seq} answers a roll that it asked for.", seq=answer.entry.seq
            )
            _block_sheet(plan, answer.item.voice, [conflict])
        if plan.blocked_character_ids.isdisjoint([item.voice, *entry.get("asked", ())]):
            plan.follow_ups.append(item)


def _plan_requests(
    plan: ReversalPlan, effects: CardEffects, keeps_answer: bool
) -> None:
    own_request_seq = json.loads(effects.item.roll.entry.body).get("entry")
    calls = Call.objects.filter(
        item__roll__withdrawn_because="", item__scene__is_closed=False
    )
    calls = calls.exclude(item__audience__kind=AudienceKind.BLIND)
    for item_id, character_id in effects.resolved_requests:
        call = calls.filter(pk=item_id).exclude(pk__in=effects.follow_up_ids).first()
        if call is None or character_id in plan.blocked_character_ids:
            continue
        if not (keeps_answer and call.item.roll.entry.seq == own_request_seq):
            name = Character.objects.get(pk=character_id).name
            plan.reopened_requests.append((call.item, character_id, name))


def plan_reversal(
    viewer: Viewer, effects: CardEffects, *, is_outcome_only: bool = False
) -> ReversalPlan:
    """With `is_outcome_only`, the roll still counts as made and paid for."""
    plan = ReversalPlan()
    _plan_tracker(plan, effects)
    _plan_sheets(plan, viewer, effects, keeps_cost=is_outcome_only)
    _plan_follow_ups(plan, effects)
    _plan_requests(plan, effects, keeps_answer=is_outcome_only)
    return plan
