from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import Form
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.lookups import access_as_participant, access_handout
from games.access.permissions import has_permission, require_gm
from games.access.viewer import Viewer
from games.access.visibility import select_visible_handouts
from games.actions.handouts import (
    STALE,
    delete_handout,
    require_showable_handout,
    save_handout,
    show_handout,
)
from games.core.idempotency import derive_id
from games.models.handouts import Handout
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    render_form_page,
    report_errors_on,
    serve_picture,
)
from games.web.handouts.forms import HandoutForm, HandoutGrantForm


def list_handouts(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    shown = select_visible_handouts(viewer).filter(is_note=False).order_by("title")
    context = {"viewer": viewer, "handouts": shown.values_list("pk", "title")}
    return render(request, "handouts/list.html", context)


def view_handout(request: HttpRequest, handout_id: str) -> HttpResponse:
    viewer, handout = access_handout(request.user, handout_id)
    context = {"viewer": viewer, "handout": handout}
    if request.method != "POST" and not has_permission(
        require_showable_handout, viewer, handout
    ):
        return render(request, "handouts/handout.html", context)
    require_showable_handout(viewer, handout)
    initial = {"keys": list(handout.grants.values_list("key", flat=True))}
    form = build_form(request, HandoutGrantForm, viewer=viewer, initial=initial)
    if form.is_valid():
        show_handout(viewer, handout, form.cleaned_data["keys"])
        return redirect("preparation", viewer.campaign.pk)
    return render_form_page(request, form, "handouts/handout.html", **context)


def create(request: HttpRequest, campaign_id: str, is_note: bool) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    return _handle_editor(
        request, viewer, Handout(campaign=viewer.campaign, is_note=is_note)
    )


def edit(request: HttpRequest, handout_id: str) -> HttpResponse:
    return _handle_editor(request, *access_handout(request.user, handout_id))


def _handle_editor(
    request: HttpRequest, viewer: Viewer, handout: Handout
) -> HttpResponse:
    require_gm(viewer)
    form = build_form(request, HandoutForm, handout=handout)
    if form.is_valid():
        if handout._state.adding:
            handout.pk = derive_id(get_idempotency_key(request, form.cleaned_data))
        with report_errors_on(form):
            save_handout(viewer, handout, **form.cleaned_data)
            return redirect("handout", handout.pk)
    if form.has_error(NON_FIELD_ERRORS, STALE):
        form.data = {
            **request.POST.dict(),
            "written_at": handout.written_at.isoformat(),
        }
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Private note") if handout.is_note else _("Handout"),
        cancel=reverse("preparation", args=[viewer.campaign.pk]),
    )


def delete(request: HttpRequest, handout_id: str) -> HttpResponse:
    viewer, handout = access_handout(request.user, handout_id)
    require_gm(viewer)
    if request.method == "POST":
        delete_handout(viewer, handout)
        return redirect("preparation", viewer.campaign.pk)
    return render_form_page(
        request,
        Form(),
        viewer=viewer,
        title=handout.title,
        intro=_("This cannot be undone."),
        submit=_("Delete"),
        cancel=reverse("handout", args=[handout_id]),
    )


def serve_image(request: HttpRequest, handout_id: str) -> FileResponse:
    return serve_picture(access_handout(request.user, handout_id)[1].image)
