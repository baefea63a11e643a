from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.access.lookups import access_as_participant
from games.access.permissions import require_gm
from games.models.jobs import JobKind
from games.tasks.import_uploads import MAX_IMPORT_BYTES, store_import_chunk
from games.tasks.queue import enqueue
from games.web.common.helpers import (
    build_form,
    handle_button_post,
    render_form_page,
    report_errors_on,
)


@handle_button_post
def export(request: HttpRequest, campaign_id: str) -> str:
    user: Any = request.user
    viewer = access_as_participant(user, campaign_id)
    require_gm(viewer)
    job = enqueue(JobKind.EXPORT, user.pk, campaign=viewer.campaign)
    return reverse("job", args=[job.pk])


class PieceForm(forms.Form):
    """A whole file or, from the page's script, a piece of a large one."""

    file = forms.FileField(
        label=_("Exported campaign"),
        widget=forms.FileInput(
            {"accept": ".zip", "data-max-megabytes": MAX_IMPORT_BYTES >> 20}
        ),
    )
    job = forms.SlugField(required=False, widget=forms.HiddenInput)
    offset = forms.IntegerField(min_value=0, required=False, widget=forms.HiddenInput)
    has_more = forms.BooleanField(required=False, widget=forms.HiddenInput)


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    # An upload counts against the rate limit once, not once for each piece.
    is_later_piece = bool(request.POST.get("job"))
    form = (
        PieceForm(request.POST, request.FILES)
        if is_later_piece
        else build_form(request, PieceForm)
    )
    if form.is_valid():
        with report_errors_on(form):
            data = form.cleaned_data
            job = store_import_chunk(
                user.pk,
                data["file"],
                job_id=data["job"],
                offset=data["offset"] or 0,
                is_last=not data["has_more"],
            )
            if "HX-Request" in request.headers:
                return JsonResponse(
                    {"job": job.pk, "page": reverse("job", args=[job.pk])}
                )
            return redirect("job", job.pk)
    return render_form_page(
        request,
        form,
        "jobs/import.html",
        title=_("Import a campaign"),
        intro=_(
            "It becomes a new, private campaign with you as its GM. You then send each "
            "player a link to claim their character."
        ),
        submit=_("Import"),
    )
