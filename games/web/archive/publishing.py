"""The GM's pages for what the public sees."""
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from games.access.lookups import access_as_participant, access_post, access_scene
from games.access.permissions import require_gm
from games.access.viewer import Viewer
from games.actions.archive.secrets import (
    close_secrets,
    has_opened_secrets,
    open_secrets,
    preview_opening,
)
from games.actions.archive.settings import update_archive_settings
from games.selectors.archive.secrets import Kind, Secrets, select_closed_audiences
from games.web.archive.forms import OpeningForm, PublishingForm
from games.web.common.helpers import (
    build_form,
    get_query_number,
    handle_button_post,
    render_form_page,
    report_errors_on,
)


def edit_publishing(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    require_gm(viewer)
    campaign = viewer.campaign
    form = build_form(request, PublishingForm, campaign=campaign)
    if form.is_valid():
        with report_errors_on(form):
            update_archive_settings(viewer, **form.cleaned_data)
            return redirect("publishing", campaign_id)
    closed = select_closed_audiences(campaign, Secrets(kind=Kind.SCENES))
    restricted = campaign.scenes.filter(pk__in=closed.values("scene"))
    return render_form_page(
        request,
        form,
        "archive/publishing.html",
        viewer=viewer,
        kinds=Kind,
        restricted=restricted.order_by("position"),
        has_opened=has_opened_secrets(campaign),
    )


def _handle_opening(
    request: HttpRequest, viewer: Viewer, secrets: Secrets
) -> HttpResponse:
    form = build_form(request, OpeningForm)
    if form.is_valid():
        with report_errors_on(form):
            open_secrets(viewer, secrets, **form.cleaned_data)
            return redirect("publishing", viewer.campaign.pk)
    start = get_query_number(request, "start") or 0
    rows, count = preview_opening(viewer, secrets, start)
    return render_form_page(
        request,
        form,
        "archive/opening.html",
        viewer=viewer,
        secrets=secrets,
        rows=rows,
        count=count,
        later=start + len(rows) if start + len(rows) < count else None,
        titles=dict(viewer.campaign.scenes.values_list("pk", "title")),
    )


def open_kind(request: HttpRequest, campaign_id: str, kind: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    if kind not in Kind.values:
        raise Http404
    return _handle_opening(request, viewer, Secrets(kind=Kind(kind)))


def open_scene(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_scene(request.user, scene_id)
    return _handle_opening(request, viewer, Secrets(scene=scene))


def open_post(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, post = access_post(request.user, item_id)
    if not post.item.scene.is_story:
        raise Http404
    return _handle_opening(request, viewer, Secrets(post=post))


@handle_button_post
def close(request: HttpRequest, campaign_id: str) -> str:
    close_secrets(access_as_participant(request.user, campaign_id))
    return reverse("publishing", args=[campaign_id])
