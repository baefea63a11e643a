from typing import Any, Callable

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from games.access.lookups import access_scene
from games.access.permissions import require_member
from games.access.scene_context import SceneContext
from games.actions.drafts.form_drafts import save_form_draft
from games.actions.drafts.post_drafts import discard_drafts, save_draft
from games.models.drafts import FormDraft
from games.web.common.helpers import HtmxRequest, handle_button_post
from games.web.timeline.composer import build_preview, wrap_composer_view


class FormDraftForm(forms.Form):
    key = FormDraft._meta.get_field("key").formfield()
    values = FormDraft._meta.get_field("values").formfield()


@wrap_composer_view
def save(request: HtmxRequest, scene_context: SceneContext) -> HttpResponse:
    """The answer is the live preview."""
    save_draft(scene_context.viewer, scene_context.scene, request.POST)
    form, preview = build_preview(request, scene_context)
    return render(
        request, "timeline/live_preview.html", {"form": form, "preview": preview}
    )


@handle_button_post
def discard(request: HttpRequest, scene_id: str, draft_id: str) -> str:
    viewer, scene = access_scene(request.user, scene_id)
    require_member(viewer)
    discard_drafts(viewer, scene, lambda draft: draft.pk == draft_id)
    return f"{reverse('scene', args=[scene_id])}#end"


@never_cache
def sync_form_draft(request: HttpRequest) -> HttpResponse:
    """GET returns the user's draft for `key`, and POST replaces it."""
    user: Any = request.user
    if user.is_anonymous:
        raise PermissionDenied(_("You have been logged out."))
    form = FormDraftForm(request.POST or request.GET)
    if request.method == "POST":
        if not form.is_valid():
            return JsonResponse(form.errors, status=422)
        save_form_draft(user, **form.cleaned_data)
        return HttpResponse(status=204)
    draft = (
        form.is_valid()
        and user.form_drafts.filter(key=form.cleaned_data["key"]).first()
    )
    return JsonResponse({"values": draft.values if draft else ""})


def delete_submitted_draft(get_response: Callable) -> Callable:
    """Middleware: a form that answers with a redirect was saved, so its draft goes."""

    def handle_request(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_saved = request.method == "POST" and isinstance(
            response, HttpResponseRedirect
        )
        if is_saved and "form_draft" in request.POST and request.user.is_authenticated:
            if (key := str(request.POST["form_draft"])).isprintable():
                save_form_draft(request.user, key=key, values="")
        return response

    return handle_request
