from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.web.common.helpers import time_zones
from hipernova_site.accounts import throttle
from hipernova_site.accounts.actions import check_name_is_free
from hipernova_site.accounts.fields import EmailField, UsernameField
from hipernova_site.accounts.known_browsers import is_known_browser
from hipernova_site.accounts.models import User, site_time_zone
from hipernova_site.accounts.throttle import Limit
from rules.text import normalize_name

EMAIL_HELP = _(
    "Optional. No player sees it. It is for notices, and to reset your password."
)


def _list_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(time_zones())]


class SignupForm(forms.ModelForm):
    username = UsernameField(
        label=_("Username"),
        max_length=30,
        help_text=_("Letters, digits and . _ - with no spaces."),
    )
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        max_length=1_000,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("At least 8 characters."),
    )
    # The page's script fills it in from the browser.
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput)

    field_order = ["username", "password", "email"]

    class Meta:
        model = User
        fields = ["username", "email", "time_zone"]
        field_classes = {"email": EmailField}
        help_texts = {"email": EMAIL_HELP}

    def clean_username(self) -> str:
        check_name_is_free(self.cleaned_data["username"])
        return self.cleaned_data["username"]

    def clean_password(self) -> str:
        password = self.cleaned_data["password"]
        validate_password(
            password, User(username=self.cleaned_data.get("username", ""))
        )
        return password

    def clean_time_zone(self) -> str:
        name = self.cleaned_data["time_zone"]
        return name if name in time_zones() else site_time_zone()


class LoginForm(auth.AuthenticationForm):
    request: HttpRequest
    # AuthenticationForm sets `max_length` from the model.
    username = UsernameField(widget=forms.TextInput(attrs={"autofocus": True}))
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": _(
            "That username and password do not match an active account."
        ),
    }

    def clean(self) -> dict[str, Any]:
        client = throttle.get_client(self.request)
        name = normalize_name(self.cleaned_data.get("username", ""))
        if is_known_browser(self.request, name):
            limits = [Limit(("login from known browser", name), tries=5)]
        else:
            # The tight limit is on the pair, so a stranger cannot cheaply lock
            # someone out of a new browser.
            limits = [
                Limit(("login", name, client), tries=5),
                Limit(("login from", client), tries=50),
                Limit(("login as", name), tries=50),
            ]
        attempts = throttle.consume_attempts(*limits)
        cleaned_data = super().clean()
        throttle.release_attempts(attempts)
        return cleaned_data


class PreferencesForm(forms.ModelForm):
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_list_zone_choices)

    class Meta:
        model = User
        fields = ["language", "time_zone", "email"]
        field_classes = {"email": EmailField}
        help_texts = {"email": EMAIL_HELP}


class PasswordResetForm(forms.Form):
    email = EmailField(label=_("Email address"), max_length=254)


class DeletionForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self._user = user

    def clean_password(self) -> None:
        throttle.consume_attempts(Limit(("delete", str(self._user.pk)), tries=10))
        if not self._user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
