"""Who the game is waiting for. Call under the campaign's lock."""
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Collection

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from characters.compiled_query import compile_query
from characters.sheets import Sheet
from games.access.scene_context import SceneContext
from games.access.viewer import GM_KEY, STORY_KEY
from games.access.visibility import get_audience_keys
from games.actions.notifications.lifecycle import notify
from games.models.campaigns import Campaign
from games.models.notifications import NoticeKind
from games.models.pending_actions import IS_ACTIVE, PendingAction, PendingActionKind
from games.models.scenes import AudienceKind
from games.models.timeline import Item
from games.realtime import events
from games.selectors.sheets.house_rules import get_rulebook


@dataclass(frozen=True)
class ReplyRequest:
    """Who must answer a GM's post, and how soon."""

    # None for all of its readers who are alive.
    character_ids: frozenset[str] | None = None
    # None for the campaign's pace.
    within: timedelta | None = None


NOBODY = ReplyRequest(frozenset())
_WHISPER_KINDS = (AudienceKind.CHOSEN, AudienceKind.PASSAGES)


def create_gm_action(item: Item, kind: PendingActionKind) -> None:
    PendingAction.objects.create(scene=item.scene, item=item, kind=kind)
    if kind == PendingActionKind.RULING:
        # The GM's scene page lists the rolls that wait for narration.
        events.publish_scene_changed(item.scene, [])


@compile_query
def _select_pending_replies(
    *, scene_id: str, character_id: str
) -> QuerySet[PendingAction]:
    pending_actions = PendingAction.objects.filter(
        scene=scene_id, kind=PendingActionKind.POST, character=character_id
    )
    return pending_actions.select_related("scene", "item__audience")


def resolve_pending_actions(pending_actions: QuerySet[PendingAction]) -> None:
    _delete_resolved(list(pending_actions.select_related("scene", "item")))


def _delete_resolved(found: list[PendingAction]) -> None:
    keys = defaultdict(set)
    for pending_action in found:
        # A roll's pending action shows on its own card, which may be blind.
        if (
            pending_action.character_id
            and pending_action.kind != PendingActionKind.ROLL
        ):
            keys[pending_action.scene].add(pending_action.character_id)
    for item in {
        pending_action.item
        for pending_action in found
        if pending_action.kind == PendingActionKind.ROLL
    }:
        if item:
            events.publish_item_changed(item)
    for scene in keys:
        events.publish_scene_changed(scene, keys[scene])
    if found:
        PendingAction.objects.filter(
            pk__in=[pending_action.pk for pending_action in found]
        ).delete()


def _filter_living(
    campaign: Campaign, character_ids: Collection[str]
) -> frozenset[str]:
    sheets = Sheet.load_many(get_rulebook(campaign), character_ids)
    return frozenset(key for key in sheets if not sheets[key].character.is_dead)


def _is_reply_to(item: Item, question: Item) -> bool:
    """Whether a character's post answers `question`, rather than a fellow player."""
    if item.audience.kind not in _WHISPER_KINDS:
        return True
    keys = get_audience_keys(item.audience_id)
    if keys <= {GM_KEY, item.voice}:
        return True
    was_whispered = question.audience.kind in _WHISPER_KINDS
    return (
        was_whispered
        and get_audience_keys(question.audience_id) - {question.voice} <= keys
    )


def update_after_post(
    scene_context: SceneContext,
    item: Item,
    expectation: ReplyRequest,
    narrated_ids: Collection[str] = (),
) -> None:
    """A character's post answers the GM, and the GM's answers those who read it.

    Of the rolls that wait for the GM, it resolves only those in `narrated_ids`.
    """
    if item.voice in scene_context.played:
        owed = _select_pending_replies(scene_id=item.scene_id, character_id=item.voice)
        _delete_resolved(
            [
                pending_action
                for pending_action in owed
                if _is_reply_to(item, pending_action.item)
            ]
        )
        if not scene_context.viewer.is_gm:
            create_gm_action(item, PendingActionKind.POST)
        return
    readers = scene_context.get_readers(item.audience_id)
    answered = scene_context.scene.pending_actions.filter(
        Q(kind=PendingActionKind.POST)
        | Q(kind=PendingActionKind.RULING, item__in=narrated_ids),
        character=None,
    )
    if item.audience_id != scene_context.everyone.audience_id:
        answered = answered.filter(item__voice__in=readers)
    answered.delete()
    if narrated_ids:
        events.publish_scene_changed(item.scene, [])
    expected = expectation.character_ids
    if expected is None:
        expected = _filter_living(
            scene_context.viewer.campaign, readers - scene_context.viewer.character_ids
        )
    elif not expected <= readers:
        raise ValidationError(_("Only those who read the post can be asked to answer."))
    request_posts(item, expected, expectation.within)


def request_posts(
    item: Item, character_ids: Collection[str], within: timedelta | None = None
) -> None:
    due_at = item.created_at + (within or item.scene.campaign.interval)
    PendingAction.objects.bulk_create(
        PendingAction(
            scene=item.scene,
            kind=PendingActionKind.POST,
            character_id=character_id,
            item=item,
            due_at=due_at,
        )
        for character_id in character_ids
    )
    if character_ids:
        events.publish_scene_changed(item.scene, character_ids)
        notify(item.scene.campaign, NoticeKind.OWED, character_ids, item=item)


def release_outsiders(item: Item) -> None:
    """Nobody owes an answer to what they can no longer read."""
    keys = get_audience_keys(item.audience_id)
    if STORY_KEY not in keys:
        pending_actions = item.pending_actions.filter(
            IS_ACTIVE, character__isnull=False
        )
        resolve_pending_actions(pending_actions.exclude(character__in=keys))


def postpone_pending_actions(campaign: Campaign, delay: timedelta) -> None:
    PendingAction.objects.filter(scene__campaign=campaign).update(
        due_at=F("due_at") + delay
    )
