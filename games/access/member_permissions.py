from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext_lazy as _

from games.access.permissions import require_gm, require_member, require_primary_gm
from games.access.viewer import Viewer
from games.models.members import Membership, Role


def require_manageable_member(viewer: Viewer, member: Membership) -> None:
    require_gm(viewer)
    if member.role == Role.GM:
        raise PermissionDenied(_("The GM must hand over the seat first."))
    if member.role == Role.CO_GM:
        require_primary_gm(viewer)


def require_assignable_role(viewer: Viewer, role: str) -> None:
    require_gm(viewer)
    if role == Role.CO_GM:
        require_primary_gm(viewer)


def require_leave_permission(viewer: Viewer) -> None:
    require_member(viewer)
    if viewer.role == Role.GM:
        raise PermissionDenied(_("The GM must hand over the seat first."))
