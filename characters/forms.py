from typing import IO, Any, Callable

from django import forms
from django.core.files import File
from django.forms.utils import ErrorList
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.picture_worker import FORMATS
from characters.pictures import MAX_MEGABYTES
from characters.portraits import make_portrait


class _BoundPicture(forms.BoundField):
    @property
    def errors(self) -> ErrorList:
        """A browser empties the control when a form comes back, so say that it did."""
        own = super().errors
        if self.data and self.form.errors and not own:
            return ErrorList([_("Choose the picture again: it was not kept.")])
        return own


class PictureField(forms.FileField):
    """Cleans to the file that `convert` makes of the upload."""

    def __init__(self, convert: Callable[[IO[bytes]], File], **kwargs: Any) -> None:
        attrs = {
            "accept": ",".join(f"image/{name.lower()}" for name in FORMATS),
            "data-max-megabytes": MAX_MEGABYTES,
        }
        formats = format_lazy(
            _("JPEG, PNG, WebP or GIF, up to {limit} MB."), limit=MAX_MEGABYTES
        )
        super().__init__(
            required=False, help_text=formats, widget=forms.FileInput(attrs), **kwargs
        )
        self._convert = convert

    def get_bound_field(self, form: forms.BaseForm, name: str) -> forms.BoundField:
        return _BoundPicture(form, self, name)

    def clean(self, data: Any, initial: Any = None) -> File | None:
        upload = super().clean(data)
        if not upload:
            return None
        if upload.size > MAX_MEGABYTES * 2**20:
            message = _("The picture is larger than %(limit)d MB.")
            raise forms.ValidationError(message, params={"limit": MAX_MEGABYTES})
        return self._convert(upload)


class CharacterForm(forms.Form):
    name = Character._meta.get_field("name").formfield()
    description = Character._meta.get_field("description").formfield(
        help_text=_("Whoever can see the character reads this: keep secrets out of it.")
    )
    portrait = PictureField(make_portrait, label=_("Portrait"))
    remove_portrait = forms.BooleanField(label=_("Remove the portrait"), required=False)

    def __init__(self, *args: Any, character: Character, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"name": character.name, "description": character.description}
        if not character.portrait:
            del self.fields["remove_portrait"]
