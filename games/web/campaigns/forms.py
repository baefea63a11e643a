import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.actions.campaigns.tags import get_tag_names
from games.markup.render import render
from games.models.campaigns import MAX_TAG, MAX_TAGS, Campaign
from games.web.common.text_fields import ProseField

MAX_SEATS = 100


class CampaignForm(forms.ModelForm):
    seats = forms.IntegerField(
        label=_("Player seats"), min_value=1, max_value=MAX_SEATS, initial=5
    )
    tags = forms.CharField(
        label=_("Tags"), required=False, help_text=_("Separated by commas.")
    )

    class Meta:
        model = Campaign
        fields = [
            "title",
            "pitch",
            "tags",
            "language",
            "system",
            "pace",
            "status",
            "seats",
            "content_limits",
            "is_public",
            "is_listed",
        ]
        field_classes = {"pitch": ProseField}
        widgets = {"pitch": forms.Textarea(attrs={"rows": 6})}
        help_texts = {
            "pitch": _("What the game is about. Markdown works."),
            "content_limits": _(
                "What the table keeps out of the story, or off screen."
            ),
            "is_public": _(
                "Anyone can read the scenes for everyone and their rolls. Whispers, "
                "scenes for chosen characters and table talk stay private."
            ),
            "is_listed": _(
                "While it recruits, show a private campaign's pitch, seats, pace and "
                "limits to anyone. A public campaign is always listed."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].required = False
        self.fields["tags"].initial = ", ".join(get_tag_names(self.instance))

    def clean_language(self) -> str:
        return self.cleaned_data["language"] or self.instance.language

    def clean_tags(self) -> list[str]:
        typed = re.split("[,;#]", self.cleaned_data["tags"])
        tags = [" ".join(tag.split()) for tag in typed if tag.strip()]
        if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG for tag in tags):
            raise forms.ValidationError(
                _("At most %(count)d tags, of %(length)d characters each."),
                params={"count": MAX_TAGS, "length": MAX_TAG},
            )
        return tags

    def clean_pitch(self) -> str:
        render(self.cleaned_data["pitch"])
        return self.cleaned_data["pitch"]
