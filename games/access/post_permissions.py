from typing import Any, Protocol

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.models.posts import Deleter


class AuthoredItem(Protocol):
    """The fields that an `Item` and its timeline row both have."""

    author_id: Any
    voice: Any
    stand_in: Any

    @property
    def is_imported(self) -> bool:
        ...


def is_own_post(viewer: Viewer, item: AuthoredItem) -> bool:
    if item.author_id == viewer.member_id:
        return item.voice in viewer.keys
    # An imported author has no account, so their posts go with their character.
    return item.voice in viewer.character_ids and not item.stand_in and item.is_imported


def require_changeable_post(viewer: Viewer, item: AuthoredItem) -> None:
    if not (is_own_post(viewer, item) or viewer.is_gm):
        raise PermissionDenied(_("Only its author and the GM can change a post."))


def require_restorable_post(
    viewer: Viewer, item: AuthoredItem, deleted_by: str
) -> None:
    require_changeable_post(viewer, item)
    if deleted_by == Deleter.ADMINISTRATOR:
        raise PermissionDenied(_("Only the administrator can restore this post."))
    if deleted_by == Deleter.GM and not viewer.is_gm:
        raise PermissionDenied(_("Only the GM can restore this post."))
