from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from characters.models import MAX_NAME
from games.access.scene_context import SceneContext
from games.access.viewer import GM_KEY
from games.actions.drafts.post_drafts import compute_digest
from games.actions.roll_requests.requesting import Request
from games.markup.secret_tags import validate_plain_text
from games.models.scenes import AudienceKind
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_options import get_opponents
from games.selectors.sheets.roll_selection import extract_choices
from games.web.common.duration_field import DurationField
from games.web.common.text_fields import PostTextField, ProseField
from games.web.dice.forms import NonceField
from games.web.timeline.forms import CharactersField
from rules.options import OPTION
from rules.systems import SYSTEMS
from rules.text import format_message

MAX_OUTCOME = 10_000
_OUTCOME = "outcome_"


def _build_prose_field(
    label: str, rows: int, kind: type[ProseField] = ProseField, **kwargs: Any
) -> ProseField:
    widget = forms.Textarea(attrs={"rows": rows})
    return kind(label=label, required=False, widget=widget, **kwargs)


class CallForm(forms.Form):
    characters = CharactersField(label=_("Who rolls"))
    rival = forms.ChoiceField(label=_("Opposed by"), required=False)
    rival_pick = forms.CharField(
        label=_("Who rolls against them with"), required=False, widget=forms.Select
    )
    reason = forms.CharField(label=_("Reason"), max_length=200, required=False)
    is_hidden = forms.BooleanField(label=_("Hide the difficulty"), required=False)
    is_private = forms.BooleanField(
        label=_("Only those who roll see it"), required=False
    )
    within = DurationField(
        label=_("Deadline"),
        help_text=_("When it passes, the server rolls for those who have not."),
    )
    voice = forms.CharField(required=False, widget=forms.HiddenInput)
    alias = forms.CharField(
        max_length=MAX_NAME,
        required=False,
        widget=forms.HiddenInput,
        validators=[validate_plain_text],
    )
    # The composer's draft, which is spent once the post is made.
    draft_base = forms.CharField(required=False, widget=forms.HiddenInput)
    text = _build_prose_field(_("Post"), 4, PostTextField)
    notes = _build_prose_field(_("Game notes"), 2, PostTextField)
    nonce = NonceField()

    def __init__(self, data: QueryDict, *, scene_context: SceneContext) -> None:
        super().__init__(data)
        self._system = SYSTEMS[scene_context.viewer.campaign.system]
        self._scene_context = scene_context
        opponents = get_opponents(scene_context)
        fields: dict[str, Any] = self.fields
        fields["characters"].choices = scene_context.present.items()
        fields["rival"].choices = [("", _("Nobody")), *opponents.items()]
        if data.get("rival") in opponents:
            picks = load_sheet(
                scene_context.viewer, str(data["rival"])
            ).character.get_picks()
            fields["rival_pick"].widget.choices = [
                (key, f"{format_message(pick.label, gettext)} {pick.hint}")
                for key, pick in picks.items()
                if pick.can_oppose
            ]
        for grade in self._system.grades:
            label = format_message(grade.label, gettext)
            fields[_OUTCOME + grade.value] = _build_prose_field(
                label, 2, max_length=MAX_OUTCOME
            )

    @property
    def outcome_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(_OUTCOME)]

    def request(self) -> Request:
        """From the fields that are valid so far."""
        data = self.cleaned_data
        fight = getattr(self._scene_context.scene, "fight", None)
        threat = self._system.fighter.threat if fight and fight.is_threatening else {}
        offered = self.fields["rival_pick"].widget.choices
        rival_pick = data.get("rival_pick", "")
        if offered and rival_pick not in dict(offered):
            rival_pick = offered[0][0]
        return Request(
            list(dict.fromkeys(data.get("characters", []))),
            {OPTION + key: threat[key] for key in threat} | extract_choices(self.data),
            reason=data.get("reason", ""),
            is_hidden=data["is_hidden"],
            is_private=data["is_private"],
            opponent_id=data.get("rival", ""),
            opponent_pick=rival_pick,
            outcomes={
                name.removeprefix(_OUTCOME): text
                for name, text in data.items()
                if name.startswith(_OUTCOME) and text
            },
            within=data.get("within"),
            text=data.get("text", ""),
            notes=data.get("notes", ""),
            voice=data.get("voice") or GM_KEY,
            alias=data.get("alias", ""),
        )


def build_initial_data(scene_context: SceneContext, sent: QueryDict) -> QueryDict:
    """From nothing, or from the composer: its words go to the readers that it had."""
    data = QueryDict(mutable=True)
    data.update(
        {name: sent.get(name, "") for name in ("text", "notes", "voice", "alias")}
    )
    data["draft_base"] = compute_digest(sent.get("text", ""), sent.get("notes", ""))
    is_whisper = sent.get("audience", AudienceKind.EVERYONE) != AudienceKind.EVERYONE
    everyone = [key for key in scene_context.present if key in scene_context.played]
    data.setlist("characters", sent.getlist("recipients") if is_whisper else everyone)
    if is_whisper:
        data["is_private"] = "on"
    return data
