from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.access.visibility import select_visible_campaign_characters
from games.models.scenes import Scene

EVERYONE, CHOSEN = "everyone", "chosen"


class ThreadForm(forms.Form):
    title = Scene._meta.get_field("title").formfield()


class EditThreadForm(ThreadForm):
    is_closed = forms.BooleanField(
        label=_("Closed"),
        required=False,
        help_text=_("It can still be read, but takes no more posts or rolls."),
    )


class CastForm(forms.Form):
    audience = forms.ChoiceField(
        label=_("Who is in the scene"),
        choices=[(EVERYONE, _("Everyone")), (CHOSEN, _("Chosen characters"))],
        initial=EVERYONE,
        widget=forms.RadioSelect,
        help_text=_(
            "Spectators and the public see nothing that is written for chosen "
            "characters. Whoever leaves keeps what they witnessed, and sees the title."
        ),
    )
    recipients = forms.MultipleChoiceField(
        label=_("Characters"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["recipients"].choices = (  # type: ignore[attr-defined]
            select_visible_campaign_characters(viewer)
            .filter(is_npc=False, is_retired=False)
            .order_by("character__name")
            .values_list("pk", "character__name")
        )

    def clean(self) -> None:
        if self.cleaned_data.get("recipients") and self.cast is None:
            message = _(
                "You ticked recipients: pick “Chosen characters”, or untick them."
            )
            self.add_error("audience", message)

    @property
    def cast(self) -> list[str] | None:
        is_chosen = self.cleaned_data.get("audience") == CHOSEN
        return self.cleaned_data["recipients"] if is_chosen else None


class SceneForm(CastForm, ThreadForm):
    pass


class RecastForm(CastForm):
    share_past = forms.BooleanField(
        label=_("Share the scene's past"),
        required=False,
        help_text=_(
            "These characters also read what happened before they entered, "
            "whispers aside. This cannot be undone."
        ),
    )

    def __init__(self, *args: Any, scene_context: SceneContext, **kwargs: Any) -> None:
        super().__init__(*args, viewer=scene_context.viewer, **kwargs)
        if scene_context.is_restricted:
            self.initial = {
                "audience": CHOSEN,
                "recipients": list(scene_context.present),
            }
