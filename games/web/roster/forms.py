from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.actions.roster.characters import select_possible_players
from games.models.campaigns import Campaign


class HandOverForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["player"] = forms.ModelChoiceField(
            select_possible_players(campaign).order_by("name"),
            label=_("Played by"),
            required=False,
            empty_label=_("The GM, as an NPC"),
        )
