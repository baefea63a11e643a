from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.signing import Signer
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.access.viewer import get_viewer
from games.actions.notifications.lifecycle import select_mailed_members
from games.models.notifications import Notice
from games.selectors.notifications.texts import build_notification_texts
from games.tasks.outbox import send_due


def get_unsubscribe_signer() -> Signer:
    return Signer(salt="unsubscribe", sep=".")


def _compose(notices: list[Notice]) -> EmailMessage | None:
    member = select_mailed_members().filter(pk=notices[0].member_id).first()
    if member is None:
        return None
    user: Any = member.user
    with translation.override(user.language), timezone.override(user.time_zone):
        notifications = build_notification_texts(
            get_viewer(member.campaign, user), notices
        )
        if not notifications:
            return None
        if len(notifications) == 1:
            about = f"{notifications[0].headline}: {notifications[0].subject}"
        else:
            about = _("%(count)d notices") % {"count": len(notifications)}
        token = get_unsubscribe_signer().sign(member.pk)
        leave = settings.SITE_URL + reverse("unsubscribe", args=[token])
        context = {
            "news": notifications,
            "site": settings.SITE_URL,
            "unsubscribe": leave,
        }
        return EmailMessage(
            " ".join(f"[{member.campaign.title}] {about}".split()),
            render_to_string("notices/mail.txt", context),
            to=[user.email],
            headers={
                "Auto-Submitted": "auto-generated",
                "List-Unsubscribe": f"<{leave}>",
                "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            },
        )


def send_notice_mail() -> None:
    send_due(Notice.objects.all(), "member", _compose)
