from typing import Any

from django import forms
from django.db.models import Exists, F, OuterRef, Subquery
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.access.viewer import STORY_KEY, Viewer
from games.access.visibility import select_visible_scenes
from games.models.fights import Combatant
from games.models.roster import CampaignCharacter
from games.models.scenes import Grant, SceneKind
from games.models.timeline import Item
from games.web.common.text_fields import ProseField
from rules.grades import Grade
from rules.text import format_message


def _list_grades() -> list[tuple[str, str]]:
    grades = [(grade.value, format_message(grade.label, gettext)) for grade in Grade]
    return [("", gettext("As it is")), *grades]


class RollRulingForm(forms.Form):
    grade = forms.TypedChoiceField(
        label=_("Outcome"),
        choices=_list_grades,
        coerce=Grade,
        empty_value=None,
        initial="",
        required=False,
        widget=forms.RadioSelect,
    )
    reason = forms.CharField(
        label=_("The reason, or the cost of a partial success"),
        max_length=500,
        required=False,
    )
    stands = forms.BooleanField(
        label=_("The success stands until the situation changes"), required=False
    )


class HintForm(forms.Form):
    text = ProseField(
        label=_("Hint"),
        help_text=_("Only this character reads it, and it costs them an action point."),
    )


class SheetRulingForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=200, required=False)
    is_private = forms.BooleanField(
        label=_("Tell only the character's player"), required=False
    )

    def __init__(
        self,
        *args: Any,
        viewer: Viewer,
        campaign_character: CampaignCharacter,
        **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        fighting = Combatant.objects.filter(character=campaign_character.pk)
        latest = Item.objects.filter(scene=OuterRef("pk")).order_by("-position")
        scenes = select_visible_scenes(viewer).filter(
            kind=SceneKind.STORY, is_closed=False
        )
        if not campaign_character.is_npc:
            grants = Grant.objects.filter(
                audience__scene=OuterRef("pk"),
                audience__is_current=True,
                key__in=(STORY_KEY, campaign_character.pk),
            )
            scenes = scenes.filter(Exists(grants))
        likeliest_first = scenes.alias(
            has_fight=Exists(fighting.filter(fight=OuterRef("pk"))),
            latest=Subquery(latest.values("position")[:1]),
        ).order_by("-has_fight", F("latest").desc(nulls_last=True))
        self.fields["scene"] = forms.ModelChoiceField(
            likeliest_first, label=_("Tell it in the scene"), empty_label=None
        )
        if campaign_character.is_npc:
            self.fields["is_private"].label = _("Tell nobody")
            self.fields["is_private"].initial = not fighting.filter(
                is_hidden=False
            ).exists()
