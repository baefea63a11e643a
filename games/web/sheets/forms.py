from typing import Any, Callable

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from characters import files
from characters.editor import Editor
from characters.merge import Edit
from characters.rulebook import Rulebook
from games.access.viewer import Viewer
from games.markup.secret_tags import validate_plain_text
from games.models.campaigns import Campaign
from games.models.members import PLAYING_ROLES, Membership
from games.web.common.text_fields import ProseField
from games.web.dice.forms import LoggedForm
from rules.schema import Document, FieldErrors, SchemaError, flatten
from rules.text import format_message

MAX_PROBLEMS_SHOWN = 10


class SheetRollForm(LoggedForm):
    """The composer has a reason and an audience for each of its two Roll buttons."""

    def add_prefix(self, field_name: str) -> str:
        is_own = field_name in ("reason", "roll_audience")
        return f"sheet_{field_name}" if is_own else field_name


class JudgementForm(forms.Form):
    number = forms.IntegerField(
        min_value=0, max_value=10**9, widget=forms.HiddenInput
    )
    comment = ProseField(
        label=_("Comments for the player"),
        max_length=5_000,
        required=False,
        widget=forms.Textarea(attrs={"rows": 3}),
    )


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Character file"), widget=forms.FileInput(attrs={"accept": ".json"})
    )

    def __init__(self, *args: Any, rulebook: Rulebook, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._rulebook = rulebook

    def clean_file(self) -> files.Portable:
        content = self.cleaned_data["file"].read(files.MAX_BYTES + 1)
        try:
            return files.parse_character(self._rulebook, content)
        except SchemaError as invalid:
            messages = [
                ": ".join(filter(None, [path, format_message(reason, gettext)]))
                for path, reason in invalid.problems.items()
            ]
            raise forms.ValidationError(messages[:MAX_PROBLEMS_SHOWN]) from None


class CopyForm(forms.Form):
    def __init__(self, *args: Any, viewer: Viewer, user_id: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        mine = Membership.objects.filter_current().filter(
            user=user_id, role__in=PLAYING_ROLES
        )
        campaigns = Campaign.objects.filter(
            memberships__in=mine, system=viewer.campaign.system
        )
        self.fields["campaign"] = forms.ModelChoiceField(
            campaigns.order_by("title"),
            label=_("To the campaign"),
            empty_label=None,
            help_text=_("Those that you play in, under the same rule system."),
        )


class RevertForm(forms.Form):
    number = forms.IntegerField(min_value=1, max_value=10**9)
    whole = forms.BooleanField(required=False)


def read_edit(editor: Editor, check: Callable[[Document], Any]) -> Edit:
    """Like `editor.edit(check)`, but a changed text may hold no secret tag."""
    edit = editor.edit(check)
    problems: FieldErrors = {}
    base = flatten(edit.base)
    for path, value in flatten(edit.mine).items():
        if isinstance(value, str) and value != base.get(path):
            try:
                validate_plain_text(value)
            except forms.ValidationError as error:
                problems[path] = error.messages[0]
    if problems:
        raise SchemaError(problems)
    return edit
