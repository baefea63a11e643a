from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.access.lookups import access_item
from games.actions.reports import create_report, require_reportable
from games.web.common import rate_limits as limits
from games.web.common.helpers import build_form, render_form_page, report_errors_on
from games.web.common.text_fields import ProseField


class ReportForm(forms.Form):
    comment = ProseField(label=_("What is wrong with it"), max_length=2_000)


def report(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, item = access_item(request.user, item_id)
    require_reportable(item)
    user: Any = request.user
    if user.is_anonymous:
        return redirect_to_login(request.path)
    form, back = build_form(request, ReportForm), reverse("item", args=[item_id])
    if form.is_valid():
        with report_errors_on(form):
            limits.consume_rate_limit(request, limits.REPORTS)
            create_report(viewer, user, item, **form.cleaned_data)
            messages.success(request, _("The administrator has your report."))
            return redirect(back)
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Report this post")
        if hasattr(item, "post")
        else _("Report this roll's reason"),
        intro=_(
            "The site's administrator will read it as you see it, even if it is "
            "private. Its author is not told who reported it."
        ),
        submit=_("Report"),
        cancel=back,
    )
