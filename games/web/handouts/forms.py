from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.forms import PictureField
from characters.pictures import make_picture
from games.access.viewer import Viewer
from games.actions.handouts import get_possible_readers
from games.models.handouts import Handout
from games.web.common.helpers import VersionField
from games.web.common.text_fields import ProseField


class HandoutForm(forms.Form):
    title = Handout._meta.get_field("title").formfield()
    text = ProseField(label=_("Text"), required=False)
    written_at = VersionField()

    def __init__(self, *args: Any, handout: Handout, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"title": handout.title, "text": handout.text}
        if handout.title:
            self.initial["written_at"] = handout.written_at.isoformat()
        convert = partial(make_picture, directory=handout.campaign.directory)
        self.fields["image"] = PictureField(convert, label=_("Picture"))
        if handout.image:
            self.fields["remove_image"] = forms.BooleanField(
                label=_("Remove the picture"), required=False
            )


class HandoutGrantForm(forms.Form):
    def __init__(self, *args: Any, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["keys"] = forms.MultipleChoiceField(
            label=_("Shown to"),
            choices=list(get_possible_readers(viewer).items()),
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
