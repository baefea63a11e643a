from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.access.lookups import access_campaign, access_scene, access_story_scene
from games.access.permissions import require_gm, require_player
from games.access.scene_context import SceneContext
from games.actions.scenes import lifecycle as actions
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    render_form_page,
    report_errors_on,
)
from games.web.scenes.forms import EditThreadForm, RecastForm, SceneForm, ThreadForm


def create(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    require_gm(viewer)
    form = build_form(request, SceneForm, viewer=viewer)
    if form.is_valid():
        title = form.cleaned_data["title"]
        key = get_idempotency_key(request, form.cleaned_data)
        with report_errors_on(form):
            scene = actions.create_scene(
                viewer, title=title, cast=form.cast, idempotency_key=key
            )
            return redirect("scene", scene.pk)
    return render_form_page(
        request, form, viewer=viewer, title=_("New scene"), submit=_("Create")
    )


def create_thread(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    require_player(viewer)
    form = build_form(request, ThreadForm)
    if form.is_valid():
        key = get_idempotency_key(request, form.cleaned_data)
        thread = actions.create_thread(viewer, idempotency_key=key, **form.cleaned_data)
        return redirect("scene", thread.pk)
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("New thread"),
        intro=_("Out of character, and only for the campaign's members."),
        submit=_("Create"),
    )


def edit(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_scene(request.user, scene_id)
    require_gm(viewer)
    initial = {"title": scene.title, "is_closed": scene.is_closed}
    form = build_form(request, EditThreadForm, initial=initial)
    if form.is_valid():
        with report_errors_on(form):
            actions.update_scene(viewer, scene, **form.cleaned_data)
            return redirect("scene", scene_id)
    return render_form_page(
        request, form, "scenes/edit.html", viewer=viewer, scene=scene
    )


def edit_scene_characters(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_story_scene(request.user, scene_id)
    require_gm(viewer)
    form = build_form(request, RecastForm, scene_context=SceneContext(viewer, scene))
    if form.is_valid():
        share_past = form.cleaned_data["share_past"]
        with report_errors_on(form):
            actions.set_scene_characters(
                viewer, scene, cast=form.cast, share_past=share_past
            )
            return redirect("scene", scene_id)
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Who is in “%(title)s”") % {"title": scene.title},
        cancel=reverse("scene", args=[scene_id]),
    )


@require_POST
def move(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_scene(request.user, scene_id)
    actions.move_scene(viewer, scene, up="up" in request.POST)
    return redirect(reverse("campaign", args=[scene.campaign_id]) + f"#s-{scene_id}")


@require_POST
def delete(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_scene(request.user, scene_id)
    actions.delete_scene(viewer, scene)
    return redirect("campaign", viewer.campaign.pk)
