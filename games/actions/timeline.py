from typing import Collection

from django.db.models import QuerySet

from characters.compiled_query import compile_query
from games.access.scene_context import AudienceRequest, SceneContext, require_speaker
from games.access.viewer import GM_KEY, Viewer
from games.actions.notifications.badges import update_badges_on_exit
from games.actions.pending_actions.lifecycle import release_outsiders
from games.actions.scenes.audiences import get_or_create_audience
from games.core.clock import get_position_after
from games.models.scenes import Audience, Scene
from games.models.timeline import Item, PerformedBy
from games.realtime import events


@compile_query
def _select_duplicates(*, member_id: str, submission: str) -> QuerySet[Item]:
    return Item.objects.filter(author=member_id, submission=submission)


@compile_query
def _select_last_position(*, scene_id: str) -> QuerySet:
    items = Item.objects.filter(scene=scene_id).order_by("-position")
    return items.values_list("position", flat=True)[:1]


def get_last_position(scene: Scene) -> int:
    return max(_select_last_position(scene_id=scene.pk), default=0)


def find_duplicate_item(viewer: Viewer, submission: str | None) -> Item | None:
    """Call under the campaign's lock, or two copies could both find nothing."""
    if submission is None:
        return None
    return next(
        iter(_select_duplicates(member_id=viewer.member_id, submission=submission)),
        None,
    )


def add_item(
    scene_context: SceneContext,
    *,
    voice: str,
    address: AudienceRequest | Audience = AudienceRequest(),
    submission: str | None = None,
    alias: str = ""
) -> Item:
    """Put an item at the end of a scene. Call under the campaign's lock."""
    require_speaker(scene_context, voice)
    viewer, scene = scene_context.viewer, scene_context.scene
    item = Item.objects.create(
        scene=scene,
        position=get_position_after(get_last_position(scene)),
        audience=address
        if isinstance(address, Audience)
        else get_or_create_audience(scene_context, voice, address),
        author_id=viewer.member_id,
        voice=voice,
        character_id=None if voice in (GM_KEY, viewer.member_id) else voice,
        stand_in=scene_context.stand_in
        or (PerformedBy.GM if scene_context.is_anothers(voice) else ""),
        alias=alias,
        submission=submission,
    )
    events.publish_item_changed(item)
    return item


def set_item_audience(
    item: Item, audience_id: str, only_keys: Collection[str] | None = None
) -> None:
    """Give an item other readers. It leaves the open pages of those who lose it."""
    events.publish_item_changed(
        item, former_audience_id=item.audience_id, only_keys=only_keys
    )
    item.audience_id = audience_id
    with update_badges_on_exit(item.notices.all()):
        item.save(update_fields=["audience"])
    release_outsiders(item)
