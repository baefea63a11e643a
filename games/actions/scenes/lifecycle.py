from typing import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from games.access.permissions import require_gm, require_player
from games.access.scene_context import SceneContext
from games.access.viewer import GM_KEY, STORY_KEY, TABLE_KEY, Viewer
from games.actions.locking import lock_and_reload
from games.actions.notifications.badges import update_badges_on_exit
from games.actions.pending_actions.lifecycle import resolve_pending_actions
from games.actions.scenes.audiences import create_audience, grant
from games.actions.storage import consume_storage
from games.core.idempotency import derive_id
from games.models.campaigns import Campaign
from games.models.fights import Combatant, Fight
from games.models.notifications import Notice
from games.models.scenes import AudienceKind, Scene, SceneKind
from games.realtime import events


def add_scene(
    campaign: Campaign,
    kind: str,
    title: str,
    *,
    audience: str,
    keys: Collection[str],
    idempotency_key: str | None = None,
) -> Scene:
    """Call under the campaign's lock."""
    last = campaign.scenes.aggregate(last=Max("position"))["last"] or 0
    scene, is_new = campaign.scenes.get_or_create(
        pk=derive_id(idempotency_key),
        defaults={"kind": kind, "title": title, "position": last + 1},
    )
    if is_new:
        create_audience(scene, audience, keys, is_current=True)
        events.publish_dashboard_changed(campaign)
    return scene


def create_scene(
    viewer: Viewer,
    *,
    title: str,
    cast: Collection[str] | None = None,
    idempotency_key: str | None = None,
) -> Scene:
    """A scene for the characters in `cast` or, with no cast, for everyone."""
    with lock_and_reload(viewer) as viewer:
        require_gm(viewer)
        consume_storage(viewer)
        kind, keys = _get_audience(viewer.campaign, cast)
        return add_scene(
            viewer.campaign,
            SceneKind.STORY,
            title,
            audience=kind,
            keys=keys,
            idempotency_key=idempotency_key,
        )


def create_thread(
    viewer: Viewer, *, title: str, idempotency_key: str | None = None
) -> Scene:
    with lock_and_reload(viewer) as viewer:
        require_player(viewer)
        consume_storage(viewer)
        return add_scene(
            viewer.campaign,
            SceneKind.TALK,
            title,
            audience=AudienceKind.EVERYONE,
            keys=[TABLE_KEY],
            idempotency_key=idempotency_key,
        )


def update_scene(viewer: Viewer, scene: Scene, *, title: str, is_closed: bool) -> None:
    with lock_and_reload(viewer, scene) as viewer:
        require_gm(viewer)
        if is_closed and Fight.objects.filter(scene=scene).exists():
            raise ValidationError(_("End the scene's fight first."))
        scene.title, scene.is_closed = title, is_closed
        scene.save(update_fields=["title", "is_closed"])
        if is_closed:
            resolve_pending_actions(scene.pending_actions.all())
        events.publish_dashboard_changed(viewer.campaign)


def set_scene_characters(
    viewer: Viewer,
    scene: Scene,
    *,
    cast: Collection[str] | None,
    share_past: bool = False,
) -> None:
    """Change who is in a scene from now on. Those who leave keep what they saw."""
    with lock_and_reload(viewer, scene) as viewer:
        require_gm(viewer)
        campaign = viewer.campaign
        before = SceneContext(viewer, scene).everyone
        kind, keys = _get_audience(campaign, cast)
        # An audience that witnessed nothing gives nobody a claim on the scene.
        current = scene.audiences.filter(is_current=True)
        current.filter(
            items=None, revisions=None, deleted_posts=None, addressed_posts=None
        ).delete()
        current.update(is_current=False)
        if share_past:
            past = scene.audiences.filter(kind=AudienceKind.PRESENT)
            grant(past, _get_player_characters(campaign) if cast is None else cast)
        create_audience(scene, kind, keys, is_current=True)
        if cast is not None:
            _remove_characters(scene, _get_player_characters(campaign) - keys)
        events.publish_scene_readers_changed(scene, (before.keys | keys) - {GM_KEY})


def _remove_characters(scene: Scene, character_ids: set[str]) -> None:
    fighting = Combatant.objects.filter(fight__scene=scene, exit="")
    if fighting.filter(character__in=character_ids).exists():
        raise ValidationError(
            _("A character who is in the fight must flee it before leaving the scene.")
        )
    resolve_pending_actions(scene.pending_actions.filter(character__in=character_ids))


def _get_audience(
    campaign: Campaign, cast: Collection[str] | None
) -> tuple[str, set[str]]:
    if cast is None:
        return AudienceKind.EVERYONE, {STORY_KEY}
    if not set(cast) <= _get_player_characters(campaign):
        raise ValidationError(_("Only the players' characters can be in the cast."))
    return AudienceKind.PRESENT, set(cast)


def _get_player_characters(campaign: Campaign) -> set[str]:
    return {
        campaign_character.pk
        for campaign_character in campaign.campaign_characters.filter(is_npc=False)
    }


def move_scene(viewer: Viewer, scene: Scene, *, up: bool) -> None:
    with lock_and_reload(viewer, scene) as viewer:
        require_gm(viewer)
        siblings = viewer.campaign.scenes.filter(kind=scene.kind).order_by("position")
        if up:
            neighbour = siblings.filter(position__lt=scene.position).last()
        else:
            neighbour = siblings.filter(position__gt=scene.position).first()
        if neighbour:
            scene.position, neighbour.position = neighbour.position, scene.position
            Scene.objects.bulk_update([scene, neighbour], ["position"])


def require_deletable_scene(viewer: Viewer, scene: Scene) -> None:
    require_gm(viewer)
    if scene.items.exists():
        raise PermissionDenied(_("A thread with posts or rolls can only be closed."))


def delete_scene(viewer: Viewer, scene: Scene) -> None:
    with lock_and_reload(viewer, scene) as viewer:
        require_deletable_scene(viewer, scene)
        with update_badges_on_exit(Notice.objects.filter(scene=scene)):
            scene.delete()
