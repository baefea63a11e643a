"""Limits on disk use: a quota for each account, and a floor of free space."""
import shutil
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.db.models import F, QuerySet, Sum
from django.utils.translation import gettext as _

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.models.members import Membership

# What any post, roll or character takes in rows and indexes, besides its content.
ROW_BYTES = 2_000
# A text is stored as typed, as HTML, and in the search index.
TEXT_COPIES = 3


def is_disk_low(extra_bytes: int = 0) -> bool:
    # On PostgreSQL, a command can get here before anything has created it.
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    free_bytes = shutil.disk_usage(settings.DATA_DIR).free
    return free_bytes - extra_bytes < settings.MIN_FREE_BYTES


def require_free_space(extra_bytes: int = 0) -> None:
    """The space under the floor is left for logins, deletions and moderation."""
    if is_disk_low(extra_bytes):
        raise PermissionDenied(
            _(
                "The server's disk is almost full. Keep your text, and tell the site's "
                "administrator."
            )
        )


@compile_query
def _select_stored_bytes(**lookup: Any) -> QuerySet:
    return (
        Membership.objects.filter(**lookup)
        .values_list("user")
        .annotate(Sum("stored_bytes"))
    )


def require_quota(extra_bytes: int, **membership_lookup: Any) -> None:
    """Raise PermissionDenied unless that account can store `extra_bytes` more."""
    require_free_space(extra_bytes)
    used = sum(size for _user_id, size in _select_stored_bytes(**membership_lookup))
    if used + extra_bytes > settings.ACCOUNT_QUOTA_BYTES:
        message = _(
            "This would take your account past its %(limit)d MB of storage. Ask the "
            "site's administrator for more."
        )
        raise PermissionDenied(message % {"limit": settings.ACCOUNT_QUOTA_BYTES >> 20})


def add_stored_bytes(member_id: str, size: int) -> None:
    Membership.objects.filter(pk=member_id).update(
        stored_bytes=F("stored_bytes") + size
    )


def consume_storage(viewer: Viewer, *contents: Any) -> None:
    """Count the texts and files among `contents` against `viewer`'s account.

    Call it under the campaign's lock, and before any die is drawn.
    """
    size = ROW_BYTES
    for content in contents:
        if isinstance(content, File):
            size += content.size
        elif isinstance(content, str):
            size += TEXT_COPIES * len(content.encode())
    require_quota(size, user__memberships=viewer.member_id)
    add_stored_bytes(viewer.member_id, size)
