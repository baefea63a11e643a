from functools import partial
from typing import Any

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import conditional_page

from characters.forms import PictureField
from characters.pictures import make_picture
from games.access.lookups import access_picture
from games.access.scene_context import SceneContext, require_write_access
from games.actions.pictures import add_picture
from games.web.common.helpers import (
    HtmxRequest,
    build_form,
    report_errors_on,
    serve_picture,
)
from games.web.timeline.composer import render_composer_response, wrap_composer_view


class PictureForm(forms.Form):
    def __init__(self, *args: Any, scene_context: SceneContext) -> None:
        super().__init__(*args)
        convert = partial(
            make_picture, directory=scene_context.viewer.campaign.directory
        )
        self.fields["picture"] = PictureField(convert, label=_("Picture"))

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["picture"]):
            raise forms.ValidationError(_("Choose a picture first."))


def append_to_text(typed: QueryDict, markup: str) -> QueryDict:
    typed = typed.copy()
    typed["text"] = f"{typed.get('text', '')}\n\n{markup}".lstrip()
    return typed


@wrap_composer_view
def upload(request: HtmxRequest, scene_context: SceneContext) -> HttpResponse:
    """A script gets the markup. A plain form gets its page, with the markup added."""
    require_write_access(scene_context)
    form = build_form(request, PictureForm, scene_context=scene_context)
    if form.is_valid():
        with report_errors_on(form):
            markup = add_picture(scene_context, form.cleaned_data["picture"])
            if request.htmx:
                return HttpResponse(markup, content_type="text/plain; charset=utf-8")
            posted = append_to_text(request.POST, markup)
            request.POST = posted  # type: ignore[assignment]
    return render_composer_response(request, scene_context, form)


@conditional_page
def serve_image(request: HttpRequest, picture_id: str) -> FileResponse:
    response = serve_picture(access_picture(request.user, picture_id).file)
    # Its post can be narrowed at any time, and its address stays the same.
    response["Cache-Control"] = "private, no-cache"
    response["ETag"] = f'"{picture_id}"'
    return response
