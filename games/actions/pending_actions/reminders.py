from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from games.access.permissions import require_gm
from games.access.viewer import Viewer
from games.access.visibility import select_visible_pending_actions
from games.actions.locking import lock_and_reload
from games.actions.notifications.lifecycle import notify
from games.models.notifications import NoticeKind
from games.models.scenes import Scene
from games.realtime import events
from games.selectors.pending_actions import select_recent_reminders


def send_reminder(viewer: Viewer, scene: Scene, character_id: str) -> None:
    with lock_and_reload(viewer, scene) as viewer:
        require_gm(viewer)
        if (
            not select_visible_pending_actions(viewer)
            .filter(scene=scene, character=character_id)
            .exists()
        ):
            raise PermissionDenied(_("No post is owed here."))
        subject: dict = {"scene": scene, "character_id": character_id}
        if not select_recent_reminders(viewer).filter(**subject).exists():
            notify(viewer.campaign, NoticeKind.NUDGE, [character_id], **subject)
            events.publish_dashboard_changed(viewer.campaign)
