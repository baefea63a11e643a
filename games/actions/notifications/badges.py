"""Sets `User.has_unread_notifications` from the unread notices that a user can see."""
from contextlib import contextmanager
from typing import Any, Iterable, Iterator

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import QuerySet

from games.access.viewer import get_viewers_for_user
from games.access.visibility import select_visible_notices
from games.models.campaigns import Campaign
from games.models.notifications import Notice, NoticeKind
from games.realtime import events


def filter_unread(notices: QuerySet[Notice]) -> QuerySet[Notice]:
    return notices.filter(is_read=False).exclude(kind=NoticeKind.POST)


def _has_unread_notices(user_id: int) -> bool:
    unread = filter_unread(Notice.objects.filter(member__user=user_id))
    campaigns = Campaign.objects.filter(memberships__in=unread.values("member"))
    viewers = get_viewers_for_user(user_id, campaigns)
    return any(
        filter_unread(select_visible_notices(viewer)).exists() for viewer in viewers
    )


@transaction.atomic(savepoint=False)
def update_badges(user_ids: Iterable[Any]) -> None:
    # Locked first, or a notice from another campaign could be overwritten.
    users: Any = get_user_model().objects.select_for_update(no_key=True)
    for user in users.filter(pk__in=user_ids).order_by("pk"):
        if user.has_unread_notifications != _has_unread_notices(user.pk):
            user.has_unread_notifications = not user.has_unread_notifications
            user.save(update_fields=["has_unread_notifications"])
            events.publish_badge_state(
                [user.pk], has_unread_notifications=user.has_unread_notifications
            )


@contextmanager
def update_badges_on_exit(notices: QuerySet[Notice]) -> Iterator[None]:
    """For a block that reads, hides, reveals or deletes `notices` or their subjects."""
    user_ids = set(filter_unread(notices).values_list("member__user", flat=True))
    yield
    if user_ids:
        update_badges(user_ids)
