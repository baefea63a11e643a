from typing import Any, Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from games.access.permissions import require_gm, require_player
from games.access.scene_context import AudienceRequest, SceneContext
from games.access.viewer import GM_KEY, Viewer
from games.access.visibility import get_audience_keys
from games.actions.dice.cards import get_entry_context, record_throws
from games.actions.dice.log import NextEntry
from games.actions.locking import lock_and_reload
from games.actions.pending_actions.lifecycle import (
    create_gm_action,
    resolve_pending_actions,
)
from games.actions.scenes.audiences import create_audience
from games.actions.storage import consume_storage
from games.actions.timeline import add_item, find_duplicate_item, set_item_audience
from games.models.dice import Roll
from games.models.pending_actions import PendingActionKind
from games.models.scenes import AudienceKind, Scene, SceneKind
from games.models.timeline import Item
from games.realtime import events
from games.selectors.timeline.rows import TimelineRow
from rules.dice.expression import Throw


def require_rollable_scene(viewer: Viewer, scene: Scene) -> None:
    require_player(viewer)
    if scene.kind == SceneKind.APPLICATION:
        raise PermissionDenied(_("There are no dice in an application."))


def roll_dice(
    viewer: Viewer,
    scene: Scene,
    *,
    voice: str,
    throws: Sequence[Throw],
    reason: str = "",
    address: AudienceRequest = AudienceRequest(),
    nonce: str = "",
    submission: str | None = None,
) -> Item:
    with lock_and_reload(viewer, scene) as viewer:
        require_rollable_scene(viewer, scene)
        if first := find_duplicate_item(viewer, submission):
            return first
        scene_context = SceneContext(viewer, scene)
        consume_storage(viewer)
        item = add_item(
            scene_context, voice=voice, address=address, submission=submission
        )

        record_throws(item, throws, nonce=nonce, reason=reason)
        if scene.is_story and not viewer.is_gm and not any(t.target for t in throws):
            create_gm_action(item, PendingActionKind.RULING)
        return item


def require_revealable(viewer: Viewer, audience_kind: str) -> None:
    require_gm(viewer)
    if audience_kind == AudienceKind.EVERYONE:
        raise PermissionDenied(_("The scene has seen this roll already."))


def reveal_roll(
    viewer: Viewer, roll: Roll, *, address: AudienceRequest = AudienceRequest()
) -> None:
    """Show a roll to more readers. Those who saw it keep it."""
    with lock_and_reload(viewer, roll) as viewer:
        item = roll.item
        require_revealable(viewer, item.audience.kind)
        scene_context = SceneContext(viewer, item.scene)
        before = get_audience_keys(item.audience_id)
        keys = before | scene_context.get_requested_keys(item.voice, address)
        if address.kind == AudienceKind.CHOSEN:
            # Whoever rolled blind is not told unless they are chosen too.
            keys = before | address.recipients
        if keys == before:
            raise ValidationError(_("They can see this roll already."))
        if address.kind == AudienceKind.EVERYONE:
            kind, label = scene_context.everyone.kind, ""
        elif keys <= {GM_KEY, item.voice}:
            kind, label = AudienceKind.GM, ""
        else:
            kind, label = AudienceKind.CHOSEN, scene_context.format_names(keys)
        set_item_audience(item, create_audience(item.scene, kind, keys, label=label).pk)
        _append_amendment(viewer, roll, "revealed", audience=address.kind)
        roll.is_revealed = True
        roll.save(update_fields=["is_revealed"])


def show_hidden_numbers(viewer: Viewer, roll: Roll) -> None:
    """To whoever sees the card."""
    with lock_and_reload(viewer, roll) as viewer:
        require_gm(viewer)
        if roll.hidden_entry and not roll.shows_hidden:
            roll.shows_hidden = True
            roll.save(update_fields=["shows_hidden"])
            _append_amendment(viewer, roll, "revealed", entry=roll.hidden_entry.seq)
            events.publish_item_changed(roll.item)


def require_withdraw_permission(viewer: Viewer, roll: Roll | TimelineRow) -> None:
    require_gm(viewer)
    if roll.withdrawn_because:
        raise PermissionDenied(_("This roll has been withdrawn already."))


def mark_withdrawn(viewer: Viewer, roll: Roll, *, reason: str, **facts: Any) -> None:
    """Log that `roll` does not count. Call under the campaign's lock."""
    _append_amendment(viewer, roll, "withdrawn", reason=reason, **facts)
    roll.withdrawn_because = reason
    roll.save(update_fields=["withdrawn_because"])
    resolve_pending_actions(roll.item.pending_actions.all())
    events.publish_item_changed(roll.item)


def _append_amendment(viewer: Viewer, roll: Roll, kind: str, **facts: Any) -> None:
    facts.setdefault("entry", roll.entry.seq)
    facts |= get_entry_context(viewer.member_id, roll.item)
    NextEntry(viewer.campaign).write(kind, roll.item, **facts)
