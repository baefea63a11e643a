from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.signing import BadSignature
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from games.access.viewer import get_viewer, get_viewers_for_user
from games.actions.notifications.lifecycle import (
    mark_all_read,
    mark_notices_read,
    set_mailing,
)
from games.actions.optional_writes import write_unless_busy
from games.models.campaigns import Campaign
from games.models.members import Mailing, Membership
from games.models.notifications import Notice, NoticeKind
from games.selectors.notifications.texts import build_notification_texts
from games.tasks.notification_mail import get_unsubscribe_signer
from games.web.common.helpers import render_form_page

MAX_SHOWN = 50


@login_required
def list_notices(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    if request.method == "POST":
        mark_all_read(user)
        return redirect("notices")
    mine = Notice.objects.filter(member__user=user).exclude(kind=NoticeKind.POST)
    latest = list(mine.order_by("is_read", "-created_at")[:MAX_SHOWN])
    campaigns = Campaign.objects.filter(memberships__in={n.member_id for n in latest})
    notifications = [
        each
        for viewer in get_viewers_for_user(user.pk, campaigns)
        for each in build_notification_texts(
            viewer, [n for n in latest if n.member_id == viewer.member_id]
        )
    ]
    if user.has_unread_notifications and all(each.is_read for each in notifications):
        # What lit the badge has been deleted or hidden since.
        write_unless_busy(lambda: mark_all_read(user))
    notifications.sort(
        key=lambda each: (not each.is_read, each.created_at), reverse=True
    )
    return render(request, "notices/notices.html", {"news": notifications})


def follow(request: HttpRequest, notice_id: str) -> HttpResponse:
    user: Any = request.user
    mine = Notice.objects.filter(pk=notice_id, member__user=user.pk or 0)
    notice = get_object_or_404(mine)
    viewer = get_viewer(notice.member.campaign, request.user)
    same = (
        Notice.objects.filter(member=notice.member, item=notice.item)
        if notice.item
        else mine
    )
    write_unless_busy(lambda: mark_notices_read(same))
    return redirect(
        next(
            (
                notifications.path
                for notifications in build_notification_texts(viewer, [notice])
            ),
            "notices",
        )
    )


@login_required
def edit_mail_settings(request: HttpRequest) -> HttpResponse:
    mine = Membership.objects.filter_current().filter(user=request.user.pk)
    members = mine.select_related("campaign").order_by("campaign__title")
    if request.method == "POST":
        for member in members:
            if request.POST.get(member.pk) in Mailing.values:
                set_mailing(member, str(request.POST[member.pk]))
        messages.success(request, _("Saved."))
        return redirect("mailing")
    context = {
        "members": members,
        "Mailing": Mailing,
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "notices/mailing.html", context)


# A mail program posts here by itself (RFC 8058), and the token is its proof.
@csrf_exempt
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        member = get_object_or_404(
            Membership, pk=get_unsubscribe_signer().unsign(token)
        )
    except BadSignature:
        raise Http404 from None
    title = _("No more mail from this campaign")
    if request.method != "POST":
        return render_form_page(request, Form(), title=title, submit=_("Unsubscribe"))
    set_mailing(member, Mailing.NEVER)
    detail = _("Done. You can change it again under Notices.")
    return render(request, "message.html", {"title": title, "detail": detail})
