from typing import Any, Sequence

from django import forms
from django.utils.translation import gettext_lazy as _

from games.access.scene_context import AudienceRequest, SceneContext
from games.models.scenes import AudienceKind

SPOKEN_AUDIENCES = (AudienceKind.EVERYONE, AudienceKind.CHOSEN, AudienceKind.GM)


class CharactersField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)

    def valid_value(self, value: str) -> bool:
        """The action checks, under its lock, who is in the scene."""
        return True


class AddressForm(forms.Form):
    audience = forms.ChoiceField(
        label=_("To"),
        choices=[(kind.value, kind.label) for kind in SPOKEN_AUDIENCES],
        widget=forms.RadioSelect,
    )
    recipients = CharactersField(label=_("Characters"))

    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def set_choices(
        self, scene_context: SceneContext, audiences: Sequence[tuple[str, Any]]
    ) -> None:
        """List the choices, where the form draws its own fields."""
        choices = {
            "audience": audiences,
            "recipients": list(scene_context.present.items()),
        }
        for name in choices:
            self.fields[name].choices = choices[name]  # type: ignore[attr-defined]

    @property
    def address(self) -> AudienceRequest:
        data = self.cleaned_data
        return AudienceRequest(
            data["audience"], frozenset(data["recipients"]), data["seen"]
        )
