from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.access.scene_context import AudienceRequest, SceneContext
from games.models.scenes import AudienceKind
from games.web.timeline.forms import AddressForm
from rules.dice.errors import NotationError
from rules.dice.parser import adjust, parse
from rules.difficulty import AT_LEAST, COMPARISON_LABELS, parse_difficulty
from rules.text import RuleError, format_message

ROLL_AUDIENCES = [
    ("", _("The post's recipients")),
    (AudienceKind.GM.value, _("Only me and the GM")),
    (AudienceKind.BLIND.value, _("Only the GM (blind)")),
]


class SignedField(forms.IntegerField):
    """A number as people type a modifier: `+ 3`, `−2`."""

    _FOLD = str.maketrans("−–", "--", " \u00a0")

    def to_python(self, value: Any) -> int | None:
        return super().to_python(value and str(value).translate(self._FOLD))


class NonceField(forms.RegexField):
    def __init__(self) -> None:
        super().__init__(r"\A[0-9A-Za-z_-]+\Z", max_length=64, required=False)


class NonceForm(forms.Form):
    nonce = NonceField()

    def get_browser_nonce(self) -> str:
        """Empty, for the server to make one, unless the browser's is well formed."""
        return self.cleaned_data["nonce"] if self.is_valid() else ""


class LoggedForm(AddressForm):
    """What every roll in the composer says, whatever its dice."""

    voice = forms.CharField(label=_("As"))
    reason = forms.CharField(label=_("Reason"), max_length=200, required=False)
    roll_audience = forms.ChoiceField(
        label=_("Who sees it"), choices=ROLL_AUDIENCES, required=False
    )
    nonce = NonceField()

    @property
    def address(self) -> AudienceRequest:
        hidden = self.cleaned_data["roll_audience"]
        return AudienceRequest(hidden) if hidden else super().address


class RollForm(LoggedForm):
    dice = forms.CharField(label=_("Dice"), required=False, strip=False)
    modifier = SignedField(label=_("Modifier"), required=False)
    difficulty = forms.CharField(label=_("Difficulty"), max_length=20, required=False)
    comparison = forms.ChoiceField(choices=COMPARISON_LABELS.items(), required=False)

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        target = None
        try:
            if data["difficulty"]:
                target = parse_difficulty(
                    data["difficulty"], data["comparison"] or AT_LEAST
                )
        except RuleError as refusal:
            return self.add_error("difficulty", format_message(refusal.reason, gettext))
        try:
            self.throws = adjust(
                parse(data["dice"]),
                modifier=data["modifier"] or 0,
                target=target,
            )
        except NotationError as error:
            self.add_error("dice", format_message(error.reason, gettext))


class RevealForm(AddressForm):
    def __init__(self, *args: Any, scene_context: SceneContext, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"audience": AudienceKind.EVERYONE}
        wider = [AudienceKind.EVERYONE, AudienceKind.CHOSEN]
        roller = (AudienceKind.GM.value, _("Whoever rolled it"))
        self.set_choices(
            scene_context, [*((kind.value, kind.label) for kind in wider), roller]
        )


class WithdrawForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=200)
