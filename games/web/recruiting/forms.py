from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import MAX_NAME
from games.web.common.text_fields import PostTextField


class ApplicationForm(forms.Form):
    character_name = forms.CharField(label=_("Character's name"), max_length=MAX_NAME)
    concept = PostTextField(
        label=_("Character concept"),
        help_text=_("It opens a private thread between you and the GM."),
    )
