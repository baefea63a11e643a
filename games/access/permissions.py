"""A permission is a function that raises PermissionDenied with a readable reason.

Actions call it before they write; templates ask `allowed` or `refusal` about the same
function, so a button and its action cannot disagree.
"""
from typing import Any, Callable

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.models.members import PLAYING_ROLES, Role


def get_denial_reason(
    permission: Callable[..., None], *subjects: Any
) -> Exception | None:
    try:
        permission(*subjects)
    except PermissionDenied as reason:
        return reason
    return None


def has_permission(permission: Callable[..., None], *subjects: Any) -> bool:
    return get_denial_reason(permission, *subjects) is None


def require_gm(viewer: Viewer) -> None:
    if not viewer.is_gm:
        raise PermissionDenied(_("Only the GM and co-GMs can do this."))


def require_primary_gm(viewer: Viewer) -> None:
    if viewer.role != Role.GM:
        raise PermissionDenied(_("Only the GM can do this, not a co-GM."))


def require_player(viewer: Viewer) -> None:
    if viewer.role not in PLAYING_ROLES:
        raise PermissionDenied(_("Only players and GMs can do this."))


def require_member(viewer: Viewer) -> None:
    if not viewer.member_id:
        raise PermissionDenied(_("You are not in this campaign."))
