"""Settling a pending action with nothing to say."""
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from games.access.permissions import require_gm
from games.access.scene_context import SceneContext, require_speaker
from games.access.viewer import Viewer
from games.actions.dice.cards import create_log_card
from games.actions.locking import lock_and_reload
from games.actions.pending_actions.lifecycle import (
    create_gm_action,
    resolve_pending_actions,
)
from games.models.pending_actions import IS_ACTIVE, PendingAction, PendingActionKind
from games.models.scenes import Scene
from games.models.timeline import Item
from games.realtime import events
from rules.explanation import RollReport
from rules.text import Message


def pass_post(viewer: Viewer, scene: Scene, character_id: str) -> None:
    """Those who read the post are told, so that they do not wait either."""
    with lock_and_reload(viewer, scene) as viewer:
        scene_context = SceneContext(viewer, scene)
        require_speaker(scene_context, character_id)
        owed = PendingAction.objects.filter(
            scene=scene, kind=PendingActionKind.POST, character=character_id
        )
        asked = (
            Item.objects.filter(pending_actions__in=owed.filter(IS_ACTIVE))
            .order_by("position")
            .last()
        )
        if asked is None:
            raise PermissionDenied(_("No post is owed here."))
        resolve_pending_actions(owed)
        report = RollReport(Message("Passes"))
        card = create_log_card(
            scene_context,
            report,
            voice=character_id,
            address=asked.audience,
            kind="pass",
        )
        if not viewer.is_gm:
            create_gm_action(card, PendingActionKind.POST)


def dismiss(viewer: Viewer, item: Item) -> None:
    """The GM needs to do nothing about an item, nor about the posts before it."""
    with lock_and_reload(viewer, item) as viewer:
        require_gm(viewer)
        waiting = item.scene.pending_actions.filter(character=None)
        if waiting.filter(item=item, kind=PendingActionKind.POST).exists():
            waiting.filter(
                kind=PendingActionKind.POST, item__position__lt=item.position
            ).delete()
        waiting.filter(item=item).delete()
        events.publish_scene_changed(item.scene, [])
