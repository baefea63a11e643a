from typing import Collection

from django.core.files import File

from characters.pictures import discard
from games.access.permissions import require_gm
from games.access.viewer import STORY_KEY, Viewer
from games.actions.locking import lock_and_reload
from games.actions.storage import consume_storage
from games.models.scenes import SceneKind
from games.realtime import events


def update_archive_settings(
    viewer: Viewer,
    *,
    left_out: Collection[str],
    cover: File | None = None,
    remove_cover: bool = False,
) -> None:
    with lock_and_reload(viewer) as viewer:
        require_gm(viewer)
        campaign = viewer.campaign
        consume_storage(viewer, cover)
        if cover or remove_cover:
            discard(campaign.cover)
            campaign.cover = cover
            campaign.save(update_fields=["cover"])
        for scene in campaign.scenes.filter(kind=SceneKind.STORY):
            if scene.is_excluded_from_archive != (scene.pk in left_out):
                scene.is_excluded_from_archive = not scene.is_excluded_from_archive
                scene.save(update_fields=["is_excluded_from_archive"])
                events.publish_scene_readers_changed(scene, [STORY_KEY])
