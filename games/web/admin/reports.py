"""The administrator's pages for reports. Each decision asks for confirmation."""
from typing import Any, Callable, NamedTuple

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import Form
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from games.access.permissions import get_denial_reason, has_permission
from games.actions.reports import (
    close_reports,
    is_taken_down,
    require_suspendable,
    set_taken_down,
    suspend_writer,
)
from games.models.reports import Report
from games.web.admin.read_only import ReadOnlyAdmin
from games.web.common.helpers import render_form_page, serve_picture


class Decision(NamedTuple):
    label: str
    consequence: str
    apply: Callable[[Report], Any]


DECISIONS = {
    "take-down": Decision(
        _("Take it down"),
        _(
            "A post is left to its author and the GMs, who cannot restore it. A roll's "
            "reason leaves the pages, and stays in the log's download."
        ),
        lambda report: set_taken_down(report.item, is_down=True),
    ),
    "put-back": Decision(
        _("Put it back"),
        _("It returns to its readers, unless its author or the GM had deleted it."),
        lambda report: set_taken_down(report.item, is_down=False),
    ),
    "suspend": Decision(
        _("Suspend its writer"),
        _("They are logged out, and cannot log in until you reactivate their account."),
        suspend_writer,
    ),
    "close": Decision(
        _("Close the report"),
        _("The report is deleted. What was reported stays as it is now."),
        Report.delete,
    ),
}


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "reporter", "writer", "reason", "is_taken_down"]
    list_select_related = [
        "reporter",
        "writer",
        "item__post",
        "item__roll__entry",
        "item__scene__campaign",
    ]
    ordering = ["created_at"]
    actions = ["take_down", "put_back", "suspend", "close"]

    def get_urls(self) -> list[Any]:
        protect = self.admin_site.admin_view
        return [
            path(
                "<int:report_id>/decide/<slug:name>/",
                protect(self.decide),
                name="games_report_decide",
            ),
            path(
                "<int:report_id>/pictures/<slug:picture_id>/",
                protect(self.serve_picture),
                name="games_report_picture",
            ),
            *super().get_urls(),
        ]

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        report = self.get_object(request, object_id)
        if report is None:
            raise Http404
        is_down = is_taken_down(report.item)
        obstacle = get_denial_reason(require_suspendable, report)
        names = [
            "put-back" if is_down else "take-down",
            *["suspend"] * (not obstacle),
            "close",
        ]
        context = {
            "report": report,
            "pictures": list(report.pictures.order_by("created_at")),
            "is_taken_down": is_down,
            "suspension_obstacle": obstacle,
            "decisions": {name: DECISIONS[name] for name in names},
        }
        return render(request, "reports/report.html", context)

    def decide(self, request: HttpRequest, report_id: int, name: str) -> HttpResponse:
        report = get_object_or_404(Report, pk=report_id)
        if name not in DECISIONS:
            raise Http404
        decision = DECISIONS[name]
        report_url = reverse("admin:games_report_change", args=[report_id])
        if request.method == "POST":
            decision.apply(report)
            return redirect(
                report_url if report.pk else "admin:games_report_changelist"
            )
        return render_form_page(
            request,
            Form(),
            title=decision.label,
            intro=decision.consequence,
            submit=decision.label,
            cancel=report_url,
        )

    def serve_picture(
        self, request: HttpRequest, report_id: int, picture_id: str
    ) -> FileResponse:
        pictures = get_object_or_404(Report, pk=report_id).pictures.all()
        return serve_picture(get_object_or_404(pictures, pk=picture_id).file)

    @admin.display(description=_("Taken down by the administrator"), boolean=True)
    def is_taken_down(self, report: Report) -> bool:
        return is_taken_down(report.item)

    @admin.action(description=_("Take down the selected posts"))
    def take_down(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        for report in reports:
            set_taken_down(report.item, is_down=True)

    @admin.action(description=_("Put the selected posts back"))
    def put_back(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        for report in reports:
            set_taken_down(report.item, is_down=False)

    @admin.action(description=_("Suspend their writers' accounts"))
    def suspend(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        for report in reports:
            if has_permission(require_suspendable, report):
                suspend_writer(report)

    @admin.action(description=_("Close the selected reports"))
    def close(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        close_reports(reports)
