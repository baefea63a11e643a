from copy import copy

from django.contrib.auth.decorators import login_required
from django.db.models import F, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.access.lookups import access_campaign
from games.access.permissions import require_gm
from games.access.viewer import apply_preview, get_viewers_for_user
from games.access.visibility import (
    select_listed_campaigns,
    select_visible_campaign_characters,
    select_visible_items,
    select_visible_scenes,
    select_visible_sheets,
)
from games.actions.campaigns.settings import create_campaign, update_campaign
from games.actions.storage import is_disk_low
from games.models.campaigns import Campaign, Status
from games.models.notifications import MailFailure
from games.models.recruiting import Application
from games.models.reports import Report
from games.models.scenes import Audience
from games.selectors.campaigns import annotate_members, build_count_subquery
from games.selectors.todo_items import get_todo_items
from games.web.campaigns.forms import CampaignForm
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    handle_button_post,
    render_form_page,
    report_errors_on,
)


def show_home(request: HttpRequest) -> HttpResponse:
    if request.user.is_anonymous:
        return render(request, "campaigns/welcome.html")
    mine = Campaign.objects.filter(
        memberships__user=request.user.pk, memberships__left_at=None
    )
    waiting = Application.objects.filter_waiting().filter(
        member__campaign=OuterRef("pk")
    )
    campaigns = annotate_members(mine).annotate(
        role=F("memberships__role"),
        answer=F("memberships__application__answer"),
        waiting_count=build_count_subquery(waiting),
    )
    campaigns = campaigns.order_by("title")
    context = {
        "campaigns": campaigns,
        "todo_items": get_todo_items(get_viewers_for_user(request.user.pk, campaigns)),
        "open_reports": request.user.is_superuser and Report.objects.count(),
        "mail_failure": request.user.is_superuser and MailFailure.objects.first(),
        "is_disk_low": request.user.is_superuser and is_disk_low(),
        "offers_demo": request.user.is_superuser
        and not Campaign.objects.filter(is_deleted=False).exists(),
    }
    return render(request, "campaigns/home.html", context)


@login_required
def create(request: HttpRequest) -> HttpResponse:
    form = build_form(request, CampaignForm, initial={"language": get_language()})
    if form.is_valid() and request.user.is_authenticated:
        with report_errors_on(form):
            viewer = create_campaign(
                request.user,
                idempotency_key=get_idempotency_key(request, form.cleaned_data),
                **form.cleaned_data
            )
            return redirect("campaign", viewer.campaign.pk)
    return render_form_page(
        request, form, "campaigns/new.html", title=_("New campaign"), submit=_("Create")
    )


def show_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    latest = (
        select_visible_items(viewer).filter(scene=OuterRef("pk")).order_by("-position")
    )
    current = Audience.objects.filter(scene=OuterRef("pk"), is_current=True)
    scenes = select_visible_scenes(viewer).annotate(
        active_at=Subquery(latest.values("created_at")[:1]),
        audience_kind=Subquery(current.values("kind")),
        answer=F("application__answer"),
    )
    campaign_characters = select_visible_campaign_characters(viewer).filter(
        is_extra=False
    )
    campaign_characters = campaign_characters.select_related("character", "player")
    gm_transfers = viewer.campaign.gm_transfers.filter(by_administrator=True)
    context = {
        "viewer": viewer,
        "campaign": apply_preview(
            annotate_members(Campaign.objects.all()).get(pk=campaign_id), request.user
        ),
        "scenes": scenes.order_by("position"),
        "campaign_characters": campaign_characters.order_by(
            "is_retired", "character__name"
        ),
        "verdicts": dict(
            select_visible_sheets(viewer).values_list(
                "pk", "character__review__verdict"
            )
        ),
        "is_recruiting": select_listed_campaigns(request.user)
        .filter(pk=campaign_id)
        .exists(),
        "seat_change": viewer.is_participant
        and gm_transfers.order_by("created_at").last(),
    }
    return render(request, "campaigns/campaign.html", context)


@handle_button_post
def pause(request: HttpRequest, campaign_id: str) -> str:
    viewer = access_campaign(request.user, campaign_id)
    status = Status.PLAYING if "resume" in request.POST else Status.PAUSED
    update_campaign(viewer, status=status)
    return reverse("dashboard", args=[campaign_id])


def edit_settings(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    require_gm(viewer)
    form = build_form(request, CampaignForm, instance=copy(viewer.campaign))
    if form.is_valid():
        with report_errors_on(form):
            update_campaign(viewer, **form.cleaned_data)
            return redirect("campaign", campaign_id)
    return render_form_page(request, form, viewer=viewer, title=_("Settings"))
