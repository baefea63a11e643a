from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.access.member_permissions import require_assignable_role
from games.access.permissions import has_permission
from games.access.viewer import Viewer
from games.models.members import Role
from games.web.common.helpers import DayField


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=[(role.value, role.label) for role in (Role.PLAYER, Role.SPECTATOR)]
    )


class RoleForm(forms.Form):
    def __init__(self, *args: Any, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["role"] = forms.ChoiceField(
            label=_("Role"),
            choices=[
                (role.value, role.label)
                for role in (Role.CO_GM, Role.PLAYER, Role.SPECTATOR)
                if has_permission(require_assignable_role, viewer, role)
            ],
            widget=forms.RadioSelect,
            help_text=_(
                "A co-GM sees every secret. A spectator reads the scenes for "
                "everyone, joins the table talk and keeps no characters."
            ),
        )


class AbsenceForm(forms.Form):
    away_from = DayField(
        label=_("From"), required=False, help_text=_("Empty for today.")
    )
    away_until = DayField(
        label=_("Until"),
        required=False,
        help_text=_("Empty it to say that you are back."),
    )
    away_note = forms.CharField(
        label=_("A note for the table"), max_length=200, required=False
    )

    def clean(self) -> None:
        start, end = map(self.cleaned_data.get, ("away_from", "away_until"))
        if start and not end and "away_until" not in self.errors:
            self.cleaned_data["away_from"] = None
        if end and end < max(start or end, timezone.localdate()):
            self.add_error(
                "away_until", _("It cannot end before it starts, or in the past.")
            )
