from functools import partial
from typing import Any, Iterable

from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from characters.forms import PictureField
from characters.pictures import make_picture
from games.core.search_text import parse_phrases
from games.models.campaigns import Campaign, Status
from games.models.scenes import SceneKind
from rules.text import normalize_name


def _build_filter_field(label: str, choices: Iterable[Any]) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=[("", _("Any")), *choices], required=False
    )


class BrowseForm(forms.Form):
    q = forms.CharField(
        label=_("Title, synopsis or tag"), max_length=200, required=False
    )
    system = _build_filter_field(
        _("Rule system"), Campaign._meta.get_field("system").choices or ()
    )
    status = _build_filter_field(_("Status"), Status.choices)
    language = _build_filter_field(_("Language"), settings.LANGUAGES)
    tag = forms.CharField(required=False, widget=forms.HiddenInput)

    def filter_campaigns(self, campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
        """By the fields that are valid."""
        self.is_valid()
        data = {name: value for name, value in self.cleaned_data.items() if value}
        for words in parse_phrases(data.pop("q", "")):
            campaigns = campaigns.filter(words__contains=f" {' '.join(words)}")
        if tag := data.pop("tag", ""):
            campaigns = campaigns.filter(tags__folded=normalize_name(tag))
        return campaigns.filter(**data)


class PublishingForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args)
        convert = partial(make_picture, directory=campaign.directory)
        self.fields["cover"] = PictureField(convert, label=_("Cover picture"))
        if campaign.cover:
            self.fields["remove_cover"] = forms.BooleanField(
                label=_("Remove the picture"), required=False
            )
        scenes = campaign.scenes.filter(kind=SceneKind.STORY).order_by("position")
        self.fields["left_out"] = forms.MultipleChoiceField(
            label=_("Scenes to leave out"),
            help_text=_("A scene for chosen characters is secret until you open it."),
            choices=[(scene.pk, scene.title) for scene in scenes],
            initial=[scene.pk for scene in scenes if scene.is_excluded_from_archive],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )


class OpeningForm(forms.Form):
    seen = forms.IntegerField(required=False)
