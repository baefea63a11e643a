"""Form fields that check a value's length before they process it.

Django runs every validator even on a value that exceeds `max_length`. Its Unicode
normalisation and its email pattern take more than linear time.
"""
from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.core.validators import MaxLengthValidator


class _LengthFirstField(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        assert self.max_length
        MaxLengthValidator(self.max_length)((value or "").strip())
        return super().to_python(value)


class UsernameField(_LengthFirstField, auth.UsernameField):
    pass


class EmailField(_LengthFirstField, forms.EmailField):
    pass
