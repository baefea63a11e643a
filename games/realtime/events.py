"""What actions tell open pages. An event holds only ids, and follows the commit."""
from functools import partial
from typing import Collection

from django.db import transaction

from games.access.scene_context import SceneContext
from games.access.viewer import GM_KEY, STORY_KEY
from games.models.campaigns import Campaign
from games.models.scenes import Scene
from games.models.timeline import Item
from games.realtime.frames import Event
from games.realtime.hub import hub


def _publish_after_commit(event: Event) -> None:
    transaction.on_commit(partial(hub.publish, event))


def publish_item_changed(
    item: Item,
    *,
    former_audience_id: str = "",
    only_keys: Collection[str] | None = None
) -> None:
    event = Event(
        scene_id=item.scene_id,
        item_id=item.pk,
        former_id=former_audience_id,
        board_id=item.scene.campaign_id,
        refresh_keys=[GM_KEY],
    )
    if only_keys is not None:
        event["only_keys"] = sorted(only_keys)
    _publish_after_commit(event)


def publish_scene_changed(scene: Scene, keys: Collection[str]) -> None:
    """What stands around the posts, such as a fight, is different for these keys."""
    refresh_keys = sorted({GM_KEY, *keys})
    _publish_after_commit(
        Event(scene_id=scene.pk, board_id=scene.campaign_id, refresh_keys=refresh_keys)
    )


def publish_sheet_changed(campaign: Campaign, character_id: str) -> None:
    _publish_after_commit(
        Event(campaign_id=campaign.pk, refresh_keys=[GM_KEY, character_id])
    )


def publish_dashboard_changed(campaign: Campaign) -> None:
    _publish_after_commit(Event(board_id=campaign.pk, refresh_keys=[GM_KEY]))


def publish_scene_readers_changed(scene: Scene, keys: Collection[str]) -> None:
    """Whoever holds one of the keys may see more of the scene now, or less."""
    _publish_after_commit(Event(scene_id=scene.pk, stale_keys=sorted(keys)))
    publish_dashboard_changed(scene.campaign)


def publish_access_changed(campaign: Campaign) -> None:
    _publish_after_commit(Event(campaign_id=campaign.pk))
    publish_dashboard_changed(campaign)


def publish_pages_outdated(campaign: Campaign) -> None:
    """Every open page of the campaign reconnects, and so reads it afresh."""
    _publish_after_commit(Event(campaign_id=campaign.pk, stale_keys=[STORY_KEY]))


def publish_credentials_changed(user_id: int) -> None:
    _publish_after_commit(Event(user_id=user_id))


def publish_badge_state(
    user_ids: Collection[int], *, has_unread_notifications: bool = True
) -> None:
    _publish_after_commit(
        Event(
            badge_user_ids=sorted(user_ids),
            has_unread_notifications=has_unread_notifications,
        )
    )


def publish_tracker_changed(
    scene_context: SceneContext, *, is_hidden: bool = False
) -> None:
    publish_scene_changed(
        scene_context.scene, () if is_hidden else scene_context.everyone.keys
    )
