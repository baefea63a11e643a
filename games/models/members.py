import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.ids import RandomIdModel
from characters.models import Character
from games.models.campaigns import Campaign
from games.models.constraints import build_choice_constraint

INVITATION_LIFETIME = timedelta(days=14)


class Role(models.TextChoices):
    GM = "gm", _("GM")
    CO_GM = "co_gm", _("Co-GM")
    PLAYER = "player", _("Player")
    SPECTATOR = "spectator", _("Spectator")
    APPLICANT = "applicant", _("Applicant")


GM_ROLES = (Role.GM, Role.CO_GM)
PLAYING_ROLES = (*GM_ROLES, Role.PLAYER)
TABLE_ROLES = (*PLAYING_ROLES, Role.SPECTATOR)


class Mailing(models.TextChoices):
    AT_ONCE = "at_once", _("At once")
    DAILY = "daily", _("A daily digest")
    NEVER = "never", _("Never")


def format_imported_name(name: str) -> str:
    return _("%(name)s (imported)") % {"name": name}


class MembershipManager(models.Manager["Membership"]):
    def filter_current(self) -> models.QuerySet["Membership"]:
        return self.filter(left_at=None, user__isnull=False)

    def filter_participants(self) -> models.QuerySet["Membership"]:
        return self.filter_current().filter(role__in=TABLE_ROLES)


class Membership(RandomIdModel):
    """A person's place in a campaign. It outlives their leaving, and their account."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="memberships"
    )
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=10, choices=Role.choices)
    joined_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True)
    was_removed = models.BooleanField(default=False)
    # Whether the public may know who plays their characters.
    is_named = models.BooleanField(default=False)
    # Only an archive's claim: no account here has ever been this member.
    is_imported = models.BooleanField(default=False)
    mailing = models.CharField(
        max_length=10, choices=Mailing.choices, default=Mailing.AT_ONCE
    )
    # What they have written and uploaded here, for their account's quota.
    stored_bytes = models.BigIntegerField(default=0)
    away_from = models.DateField(null=True)
    away_until = models.DateField(null=True)
    away_note = models.CharField(max_length=200, blank=True)

    objects = MembershipManager()

    class Meta:
        constraints = [
            build_choice_constraint(
                "valid_membership_choices", role=Role.values, mailing=Mailing.values
            ),
            models.UniqueConstraint(name="one_membership", fields=["campaign", "user"]),
            models.UniqueConstraint(
                name="one_gm", fields=["campaign"], condition=Q(role=Role.GM)
            ),
        ]

    def __str__(self) -> str:
        return format_imported_name(self.name) if self.is_imported else self.name

    @property
    def has_absence(self) -> bool:
        """Now, or to come."""
        return self.away_until is not None and self.away_until >= timezone.localdate()

    @property
    def is_away(self) -> bool:
        today = timezone.localdate()
        return self.has_absence and (self.away_from or today) <= today


class GmTransfer(RandomIdModel):
    """The record, shown to the table, of the GM's seat changing hands."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="gm_transfers")
    former = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    successor = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    by_administrator = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)


def new_token() -> str:
    return secrets.token_hex(16)


class InvitationManager(models.Manager["Invitation"]):
    def filter_valid(self) -> models.QuerySet["Invitation"]:
        return self.filter(created_at__gt=timezone.now() - INVITATION_LIFETIME)


class Invitation(RandomIdModel):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    role = models.CharField(max_length=10, choices=Role.choices)
    # With one, it serves one person, who takes this character.
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = InvitationManager()

    class Meta:
        constraints = [
            build_choice_constraint(
                "valid_invitation_role", role=["player", "spectator"]
            )
        ]

    @property
    def expires_at(self) -> datetime:
        return self.created_at + INVITATION_LIFETIME
