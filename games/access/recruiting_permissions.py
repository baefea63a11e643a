from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.models.recruiting import Answer
from games.models.scenes import Scene, SceneKind


def require_undeclined_application(viewer: Viewer, scene: Scene) -> None:
    """Raise PermissionDenied if `scene` is `viewer`'s own declined application."""
    if scene.kind != SceneKind.APPLICATION or viewer.is_gm:
        return
    if scene.application.answer == Answer.DECLINED:
        raise PermissionDenied(_("The GM has declined your application."))
