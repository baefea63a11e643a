from datetime import datetime, time, timedelta
from typing import Any, Collection
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.access.viewer import get_member_viewers
from games.actions.locking import lock_campaign
from games.actions.notifications.badges import filter_unread, update_badges_on_exit
from games.models.campaigns import Campaign
from games.models.members import Mailing, Membership
from games.models.notifications import Notice, NoticeKind
from games.realtime import events

DIGEST_TIME = time(8)
LIFETIME = timedelta(days=60)


def _get_next_digest_time(zone: str) -> datetime:
    now = timezone.now().astimezone(ZoneInfo(zone))
    day = now.date() + timedelta(days=now.time() >= DIGEST_TIME)
    return datetime.combine(day, DIGEST_TIME, now.tzinfo)


def select_mailed_members() -> QuerySet[Membership]:
    members = Membership.objects.filter_current().exclude(mailing=Mailing.NEVER)
    wanting = members.filter(user__is_email_confirmed=True, user__is_active=True)
    return wanting if settings.SENDS_MAIL else wanting.none()


def notify(
    campaign: Campaign,
    kind: NoticeKind,
    keys: Collection[str],
    *,
    among: Collection[Collection[str]] = (),
    but: Collection[str] = (),
    **subject: Any,
) -> None:
    """Tell the members who hold one of `keys`, and one of each set in `among`."""
    if not keys:
        return
    told = {
        viewer.member_id: user_id
        for user_id, viewer in get_member_viewers(campaign).items()
        if viewer.member_id not in but
        and not any(viewer.keys.isdisjoint(each) for each in (keys, *among))
    }
    mailed = select_mailed_members().filter(pk__in=told)
    due = {
        str(member_id): _get_next_digest_time(str(zone))
        if mailing == Mailing.DAILY
        else timezone.now()
        for member_id, mailing, zone in mailed.values_list(
            "pk", "mailing", "user__time_zone"
        )
    }
    recipients: list[Any] = list(due) if kind == NoticeKind.POST else list(told)
    if item := subject.get("item"):
        subject["scene"] = item.scene
    Notice.objects.bulk_create(
        Notice(
            member_id=member_id, kind=kind, mail_due_at=due.get(member_id), **subject
        )
        for member_id in recipients
    )
    if told and kind != NoticeKind.POST:
        get_user_model().objects.filter(pk__in=told.values()).update(
            has_unread_notifications=True
        )
        events.publish_badge_state(told.values())


@transaction.atomic(savepoint=False)
def mark_notices_read(notices: QuerySet[Notice]) -> None:
    """What has been read in the site is not mailed."""
    with update_badges_on_exit(notices):
        notices.filter(is_read=False).update(is_read=True, mail_due_at=None)


def mark_all_read(user: Any) -> None:
    unread = filter_unread(Notice.objects.filter(member__user=user))
    unread.update(is_read=True, mail_due_at=None)
    user.has_unread_notifications = False
    user.save(update_fields=["has_unread_notifications"])


def set_mailing(member: Membership, mailing: str) -> None:
    with lock_campaign(member.campaign):
        Membership.objects.filter(pk=member.pk).update(mailing=mailing)
        if mailing == Mailing.AT_ONCE:
            member.notices.exclude(mail_due_at=None).update(mail_due_at=timezone.now())


def delete_old_notices() -> None:
    done = Q(kind=NoticeKind.POST) | Q(created_at__lt=timezone.now() - LIFETIME)
    old = Notice.objects.filter(done, mail_due_at=None)
    with update_badges_on_exit(old):
        old.delete()
