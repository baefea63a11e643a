from typing import Any

from django import forms

from games.markup.secret_tags import validate_plain_text


class ProseField(forms.CharField):
    """Long text. A line break, sent as two characters, counts as one."""

    widget = forms.Textarea

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class PostTextField(ProseField):
    """Text that becomes a post: the only kind of field that honours secret tags."""


def reject_secret_tags(form: forms.BaseForm) -> None:
    """Make each text field of `form` that cannot keep a secret refuse secret tags."""
    for field in form.fields.values():
        is_exempt = isinstance(field, PostTextField) or isinstance(
            field.widget, (forms.PasswordInput, forms.HiddenInput)
        )
        if isinstance(field, forms.CharField) and not is_exempt:
            # A subclass may clean to another type, such as a duration.
            field.validators.append(lambda value: validate_plain_text(str(value)))
