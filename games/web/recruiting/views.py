from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from games.access.lookups import access_scene
from games.access.permissions import get_denial_reason
from games.access.viewer import apply_preview
from games.access.visibility import select_listed_campaigns
from games.actions.recruiting import (
    apply,
    require_open_applications,
    resolve_application,
)
from games.selectors.campaigns import annotate_members
from games.web.campaigns.pagination import paginate_campaigns
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    handle_button_post,
    render_form_page,
    report_errors_on,
)
from games.web.recruiting.forms import ApplicationForm


def show_board(request: HttpRequest) -> HttpResponse:
    page = paginate_campaigns(request, select_listed_campaigns())
    return render(request, "recruiting/board.html", {"page": page})


def show_listing(request: HttpRequest, campaign_id: str) -> HttpResponse:
    user = request.user
    campaigns = annotate_members(select_listed_campaigns(user))
    campaign = apply_preview(get_object_or_404(campaigns, pk=campaign_id), user)
    form = build_form(request, ApplicationForm)
    if form.is_valid():
        if not user.is_authenticated:
            return redirect_to_login(request.path)
        submission = get_idempotency_key(request, form.cleaned_data)
        with report_errors_on(form):
            thread = apply(user, campaign, submission=submission, **form.cleaned_data)
            return redirect("scene", thread.pk)
    return render_form_page(
        request,
        form,
        "recruiting/listing.html",
        campaign=campaign,
        obstacle=user.is_authenticated
        and get_denial_reason(require_open_applications, campaign, user),
    )


@handle_button_post
def submit_answer(request: HttpRequest, scene_id: str) -> str:
    viewer, scene = access_scene(request.user, scene_id)
    resolve_application(viewer, scene, accept="accept" in request.POST)
    return reverse("scene", args=[scene_id])
