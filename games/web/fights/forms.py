from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.forms import PictureField
from characters.pictures import make_picture
from games.access.scene_context import SceneContext
from games.actions.fights.joining import MAX_COMBATANTS, Squad
from games.models.fights import Combatant, Fight
from games.web.common.duration_field import DurationField
from games.web.dice.forms import NonceForm
from games.web.timeline.forms import CharactersField


def _count(label: str) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=0, max_value=MAX_COMBATANTS, required=False
    )


class SquadForm(forms.Form):
    count = _count(_("How many"))
    hidden = _count(_("Of them, hidden"))
    acts_as_one = forms.BooleanField(label=_("Act as one"), required=False)
    is_ally = forms.BooleanField(label=_("On the party's side"), required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        data["count"], data["hidden"] = data.get("count") or 0, data.get("hidden") or 0
        if data["hidden"] > data["count"] and "count" not in self.errors:
            self.add_error("hidden", _("The hidden ones count among “How many”."))


class CombatantsForm(NonceForm):
    characters = CharactersField(label=_("The party"))

    def __init__(self, *args: Any, scene_context: SceneContext, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fighting = Combatant.objects.filter(fight__scene=scene_context.scene)
        taken = set(fighting.values_list("character", flat=True))
        party = {
            key: name for key, name in scene_context.present.items() if key not in taken
        }
        self.fields["characters"].choices = party.items()  # type: ignore[attr-defined]
        self.fields["characters"].initial = [] if taken else list(party)
        npcs = scene_context.viewer.campaign.campaign_characters.filter(
            is_npc=True, is_retired=False, is_extra=False
        )
        self.npcs = [
            (str(key), name, SquadForm(self.data or None, prefix=key))
            for key, name in npcs.order_by("character__name").values_list(
                "pk", "character__name"
            )
        ]

    def clean(self) -> None:
        if not all([form.is_valid() for _key, _name, form in self.npcs]):
            raise forms.ValidationError(_("See the marked fields."))

    def list_squads(self) -> list[Squad]:
        party = dict.fromkeys(self.cleaned_data["characters"])
        return [Squad(key, is_ally=True) for key in party] + [
            Squad(key, **form.cleaned_data)
            for key, _name, form in self.npcs
            if form.cleaned_data["count"]
        ]


class FightForm(forms.Form):
    is_strict = forms.BooleanField(
        label=_("Strict order"),
        required=False,
        help_text=_("Otherwise, allies who follow one another act in any order."),
    )
    turn_limit = DurationField(
        label=_("Time for a player's turn"), help_text=_("After that, the turn passes.")
    )
    is_threatening = forms.BooleanField(
        label=_("The fight counts as a threat"),
        required=False,
        help_text=_("Those in it cannot take their time over a check."),
    )

    def __init__(self, *args: Any, fight: Fight, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {name: getattr(fight, name) for name in self.fields}
        convert = partial(make_picture, directory=fight.scene.campaign.directory)
        self.fields["map"] = PictureField(convert, label=_("Map"))
        if fight.map:
            self.fields["remove_map"] = forms.BooleanField(
                label=_("Remove the map"), required=False
            )


class ActionForm(NonceForm):
    step = forms.IntegerField(min_value=0)
    reason = forms.CharField(
        label=_("What it looks like"), max_length=200, required=False
    )
    note = forms.CharField(label=_("Position"), max_length=120, required=False)
    # So that a page left open does not put back what has changed since.
    seen_note = forms.CharField(required=False, widget=forms.HiddenInput)
    seen_orders = forms.CharField(required=False, widget=forms.HiddenInput)
    orders = forms.CharField(
        label=_("Standing orders"),
        max_length=1_000,
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text=_(
            "For the GM, in case you are away. The action that is picked above is "
            "saved with them, to be played with one click."
        ),
    )


class ClockForm(forms.Form):
    by = DurationField(label=_("Time that passes"), required=True)
    seen = forms.IntegerField(widget=forms.HiddenInput)
