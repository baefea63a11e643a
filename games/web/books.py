from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games.access.lookups import access_story
from games.access.viewer import Viewer
from games.selectors.archive.contents import select_chapters
from games.tasks.books import FORMATS, order_book
from games.transfer.books import pdf
from games.web.common.helpers import build_form, render_form_page, report_errors_on


class BookForm(forms.Form):
    def __init__(self, *args: Any, viewer: Viewer) -> None:
        super().__init__(*args)
        formats = [key for key in FORMATS if key != "pdf" or pdf.is_available()]
        scenes = select_chapters(viewer).values_list("pk", "title")
        self.fields = {
            "format": forms.ChoiceField(
                label=_("Format"),
                choices=[(key, FORMATS[key].label) for key in formats],
                initial="epub",
                widget=forms.RadioSelect,
            ),
            "scene": forms.ChoiceField(
                label=_("Scene"),
                choices=[("", _("The whole story")), *scenes],
                required=False,
            ),
            "with_rolls": forms.BooleanField(
                label=_("With the rolls and the game notes"), required=False
            ),
        }


def request_book(request: HttpRequest, campaign_id: str) -> HttpResponse:
    user: Any = request.user
    viewer = access_story(user, campaign_id)
    form = build_form(request, BookForm, viewer=viewer)
    if form.is_valid():
        with report_errors_on(form):
            return redirect("job", order_book(viewer, user.pk, **form.cleaned_data).pk)
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Download as a book"),
        intro=viewer.is_participant
        and _("It has all that you may read, your secrets too."),
        submit=_("Make the book"),
    )
