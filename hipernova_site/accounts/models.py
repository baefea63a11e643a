from typing import Any

from django.conf import settings
from django.contrib.auth import models as auth
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.members import INVITATION_LIFETIME, new_token
from games.models.notifications import Mailable
from rules.text import normalize_name


class FoldedUsernameField(models.TextField):
    def pre_save(self, model_instance: Any, add: bool) -> str:
        return normalize_name(model_instance.username)


class UserManager(auth.UserManager):
    def filter_by_name(self, username: str) -> models.QuerySet:
        return self.filter(folded_username=normalize_name(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.filter_by_name(username or "").get()


def site_time_zone() -> str:
    return settings.TIME_ZONE


class User(auth.AbstractUser):
    first_name = last_name = None  # type: ignore[assignment]
    # SQLite's own case-insensitive comparison knows only ASCII.
    folded_username = FoldedUsernameField(unique=True, editable=False)
    language = models.CharField(
        _("language"), max_length=5, choices=settings.LANGUAGES, default="es"
    )
    time_zone = models.CharField(_("time zone"), max_length=64, default=site_time_zone)
    # Notices carry secrets, so they wait for proof that the address is right.
    is_email_confirmed = models.BooleanField(default=False)
    # Kept here so that every page can show it with no query.
    has_unread_notifications = models.BooleanField(default=False)

    objects = UserManager()

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username


class SignupInvitationManager(models.Manager["SignupInvitation"]):
    def filter_valid(self) -> models.QuerySet["SignupInvitation"]:
        return self.filter(created_at__gt=timezone.now() - INVITATION_LIFETIME)


class SignupInvitation(models.Model):
    """Opens one account, and is deleted in the act."""

    note = models.CharField(_("for whom"), max_length=100, blank=True)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    makes_administrator = models.BooleanField(default=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    objects = SignupInvitationManager()

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    def __str__(self) -> str:
        return self.note or str(self.pk)

    @property
    def link(self) -> str:
        return settings.SITE_URL + reverse("invited-signup", args=[self.token])


class AccountEmail(Mailable):
    """A mail about an account. Its link is made when it is sent, and stored nowhere."""

    class Kind(models.TextChoices):
        RESET = "reset", _("Choose a new Hipernova password")
        CONFIRMATION = "confirmation", _("Confirm your address for Hipernova")

    user = models.ForeignKey(User, models.CASCADE, related_name="account_emails")
    kind = models.CharField(max_length=12, choices=Kind.choices)


class Attempt(models.Model):
    """One try at something throttled. In the database, so a restart forgets none."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)
