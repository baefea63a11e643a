from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _

from games.access.lookups import access_story
from games.access.permissions import has_permission, require_gm
from games.access.viewer import Viewer
from games.models.jobs import Job, JobKind, State
from games.tasks.books import is_still_true


def _access(request: HttpRequest, job_id: str) -> tuple[Job, Viewer | None]:
    user: Any = request.user
    job = get_object_or_404(Job, pk=job_id, user=user.pk)
    if job.kind == JobKind.IMPORT:
        return job, None
    viewer = access_story(user, str(job.campaign_id))
    if job.kind == JobKind.EXPORT and not has_permission(require_gm, viewer):
        raise Http404
    return job, viewer


def show_job(request: HttpRequest, job_id: str) -> HttpResponse:
    job, viewer = _access(request, job_id)
    if job.kind == JobKind.IMPORT and job.state == State.DONE and job.campaign_id:
        return redirect("members", job.campaign_id)
    context: dict = {"job": job, **({"viewer": viewer} if viewer else {})}
    response = render(request, "jobs/job.html", context)
    if job.state in (State.QUEUED, State.RUNNING):
        # It needs no script.
        response["Refresh"] = "2"
    return response


def download(request: HttpRequest, job_id: str) -> Any:
    job, viewer = _access(request, job_id)
    if viewer is None or job.state != State.DONE or not job.file.exists():
        raise Http404
    ending = "hipernova.zip"
    if job.kind == JobKind.BOOK:
        if not is_still_true(job, viewer):
            detail = _(
                "Part of this book has been changed or withdrawn. Make it again."
            )
            context = {"viewer": viewer, "title": _("Out of date"), "detail": detail}
            return render(request, "message.html", context, status=410)
        ending = job.options["ending"]
    name = slugify(viewer.campaign.title) or "hipernova"
    return FileResponse(
        job.file.open("rb"), as_attachment=True, filename=f"{name}.{ending}"
    )
