"""The buttons under a scene: post, preview and roll.

With htmx an answer replaces only the composer's status, so what is being typed is never
touched. Without it, the whole page comes back with the fields as they were sent.
"""
from contextlib import suppress
from functools import wraps
from typing import Any, Callable

from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import trigger_client_event

from games.access.lookups import access_scene
from games.access.scene_context import SceneContext, require_write_access
from games.actions.dice.rolls import require_rollable_scene, roll_dice
from games.actions.drafts.post_drafts import delete_draft, save_draft
from games.actions.posts.creating import create_post
from games.models.timeline import Item
from games.selectors.posts.preview import Preview, preview_new
from games.selectors.posts.unseen import UNSEEN, get_later_posts
from games.selectors.timeline.rows import load_item_rows, load_rows
from games.web.common import rate_limits as limits
from games.web.common.helpers import (
    HtmxRequest,
    build_form,
    get_idempotency_key,
    report_errors_on,
)
from games.web.dice.forms import RollForm
from games.web.posts.forms import PostForm
from games.web.timeline.views import render_scene_page

MAX_UNSEEN_SHOWN = 10


def wrap_composer_view(
    view: Callable[[HtmxRequest, SceneContext], HttpResponse]
) -> Callable:
    """Without JavaScript a button's address stays in the bar, to be opened again."""

    @wraps(view)
    def handle_request(request: HtmxRequest, scene_id: str) -> HttpResponse:
        scene_context = SceneContext(*access_scene(request.user, scene_id))
        if request.method != "POST":
            return redirect("scene", scene_id)
        return view(request, scene_context)

    return handle_request


def render_composer_response(
    request: HtmxRequest, scene_context: SceneContext, form: BaseForm, **shown: Any
) -> HttpResponse:
    status = 422 if form.errors else 200
    if not request.htmx:
        with suppress(PermissionDenied):
            save_draft(scene_context.viewer, scene_context.scene, request.POST)
        return render_scene_page(
            request, scene_context, status=status, form=form, **shown
        )
    context = {
        "viewer": scene_context.viewer,
        "scene_context": scene_context,
        "form": form,
        **shown,
    }
    return render(request, "timeline/composer_status.html", context, status=status)


def show_roll(
    request: HtmxRequest, scene_context: SceneContext, form: BaseForm, item: Item
) -> HttpResponse:
    # A browser's rolls differ by their nonce, and others by their token.
    shown = {} if form.cleaned_data["nonce"] else {"is_submitted": True}
    return render_composer_response(
        request,
        scene_context,
        form,
        rolled=load_item_rows(scene_context.viewer, item.pk),
        **shown
    )


@wrap_composer_view
def post(request: HtmxRequest, scene_context: SceneContext) -> HttpResponse:
    require_write_access(scene_context)
    viewer = scene_context.viewer
    scene = scene_context.scene
    form = build_form(request, PostForm)
    if not form.is_valid():
        return render_composer_response(request, scene_context, form)
    data = form.cleaned_data
    with report_errors_on(form):
        limits.consume_rate_limit(request, limits.POSTS)
        item = create_post(
            viewer,
            scene,
            voice=data["voice"],
            text=data["text"],
            notes=data["notes"],
            alias=data["alias"],
            address=form.address,
            expectation=form.expectation,
            narrated_ids=data["narrates"],
            read_to=data["read_to"],
            nonce=data["nonce"],
            submission=get_idempotency_key(request, data | {"nonce": ""}),
        )
        delete_draft(viewer, scene, request.POST)
        if not request.htmx:
            return redirect("item", item.pk)
        response = render_composer_response(
            request, scene_context, form, is_submitted=True, posted=item
        )
        permalink = reverse("item", args=[item.pk])
        trigger_client_event(response, "posted", {"permalink": permalink})
        return response
    if not form.has_error(NON_FIELD_ERRORS, UNSEEN):
        return render_composer_response(request, scene_context, form)
    latest = get_later_posts(viewer, scene, data["read_to"]).order_by("-position")
    unseen = load_rows(viewer, latest[:MAX_UNSEEN_SHOWN])[::-1]
    return render_composer_response(request, scene_context, form, unseen=unseen)


def build_preview(
    request: HtmxRequest, scene_context: SceneContext
) -> tuple[PostForm, Preview | None]:
    form = build_form(request, PostForm)
    if form.is_valid():
        words = {name: form.cleaned_data[name] for name in ("voice", "text", "notes")}
        with report_errors_on(form):
            return form, preview_new(scene_context, address=form.address, **words)
    return form, None


@wrap_composer_view
def preview(request: HtmxRequest, scene_context: SceneContext) -> HttpResponse:
    require_write_access(scene_context)
    form, shown = build_preview(request, scene_context)
    return render_composer_response(request, scene_context, form, preview=shown)


@wrap_composer_view
def roll(request: HtmxRequest, scene_context: SceneContext) -> HttpResponse:
    viewer = scene_context.viewer
    require_rollable_scene(viewer, scene_context.scene)
    form = build_form(request, RollForm)
    if form.is_valid():
        data = form.cleaned_data
        with report_errors_on(form):
            limits.consume_rate_limit(request, limits.ROLLS)
            item = roll_dice(
                viewer,
                scene_context.scene,
                voice=data["voice"],
                throws=form.throws,
                reason=data["reason"],
                address=form.address,
                nonce=data["nonce"],
                submission=get_idempotency_key(request, data),
            )
            return show_roll(request, scene_context, form, item)
    return render_composer_response(request, scene_context, form)
