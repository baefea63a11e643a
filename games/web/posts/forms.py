from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import MAX_NAME
from games.access.scene_context import AudienceRequest, SceneContext
from games.actions.pending_actions.lifecycle import NOBODY, ReplyRequest
from games.models.posts import Post
from games.web.common.duration_field import DurationField
from games.web.common.helpers import VersionField
from games.web.common.text_fields import PostTextField
from games.web.dice.forms import NonceField
from games.web.timeline.forms import SPOKEN_AUDIENCES, AddressForm, CharactersField

UNCHANGED = "unchanged"


class WordsForm(forms.Form):
    text = PostTextField(
        label=_("Post"), required=False, widget=forms.Textarea({"data-toolbar": ""})
    )
    notes = PostTextField(
        label=_("Game notes"),
        required=False,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text=_("Out of character. The post's recipients read them too."),
    )

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["text"] or self.cleaned_data["notes"]):
            raise forms.ValidationError(_("Write something first."))


class PostForm(AddressForm, WordsForm):
    voice = forms.CharField(label=_("As"))
    alias = forms.CharField(
        label=_("A passing NPC"), max_length=MAX_NAME, required=False
    )
    read_to = forms.IntegerField(min_value=0, max_value=10**18, required=False)
    nonce = NonceField()
    answerers = CharactersField(label=_("Who must answer"))
    narrates = CharactersField(label=_("Rolls that your next post narrates"))
    expects_nobody = forms.BooleanField(required=False)
    answer_within = DurationField(label=_("Within"))

    @property
    def expectation(self) -> ReplyRequest:
        data = self.cleaned_data
        if data["expects_nobody"]:
            return NOBODY
        return ReplyRequest(frozenset(data["answerers"]) or None, data["answer_within"])


class EditPostForm(AddressForm, WordsForm):
    written_at = VersionField()
    is_worth_rereading = forms.BooleanField(
        label=_("It is worth rereading"),
        required=False,
        help_text=_("Those who can read the change are told."),
    )
    field_order = ["text", "notes", "audience", "recipients"]

    def __init__(
        self, *args: Any, scene_context: SceneContext, post: Post, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"text": post.text, "notes": post.notes, "audience": UNCHANGED}
        self.initial["written_at"] = post.written_at.isoformat()
        audience = post.addressed_to
        readers = audience.label or audience.get_kind_display()
        unchanged = _("As it is: %(readers)s") % {"readers": readers}
        others = [(kind.value, kind.label) for kind in SPOKEN_AUDIENCES]
        self.set_choices(scene_context, [(UNCHANGED, unchanged), *others])

    @property
    def new_address(self) -> AudienceRequest | None:
        address = self.address
        is_unchanged = address.kind == UNCHANGED and not address.recipients
        return None if is_unchanged else address
