from typing import Any, Collection

from django.db.models import Q, QuerySet

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.models.notifications import Notice, NoticeKind
from games.models.scenes import Scene


def read_with(
    member_id: str, scene_id: str, position: int, seen_positions: Collection[int] = ()
) -> QuerySet[Notice]:
    """The notices dealt with by reading up to `position`, and `seen_positions`."""
    seen = Q(item=None) | Q(item__position__lte=position)
    seen |= Q(item__position__in=seen_positions)
    notices = Notice.objects.filter(
        seen, member=member_id, scene=scene_id, is_read=False
    )
    # An edit may be pages back.
    return notices.exclude(kind=NoticeKind.REREAD)


@compile_query
def _select_first_unread(**place: Any) -> QuerySet:
    return read_with(**place).values_list("pk")[:1]


def has_notices(viewer: Viewer, scene: Scene, position: int) -> bool:
    return bool(
        _select_first_unread(
            member_id=viewer.member_id, scene_id=scene.pk, position=position
        )
    )
