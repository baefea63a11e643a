from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from characters.ids import RandomIdModel
from games.models.constraints import build_choice_constraint
from rules.systems import SYSTEMS

MAX_TAG, MAX_TAGS = 30, 10


class Status(models.TextChoices):
    RECRUITING = "recruiting", _("Recruiting")
    PLAYING = "playing", _("Playing")
    PAUSED = "paused", _("Paused")
    FINISHED = "finished", _("Finished")


class Pace(models.IntegerChoices):
    """The hours that a table expects between one player's posts."""

    TWICE_A_DAY = 12, _("Several posts a day")
    DAILY = 24, _("A post a day")
    THRICE_A_WEEK = 56, _("Three posts a week")
    WEEKLY = 168, _("A post a week")


class Campaign(RandomIdModel):
    title = models.CharField(_("title"), max_length=120)
    pitch = models.TextField(_("pitch"), max_length=5_000, blank=True)
    system = models.CharField(
        _("rule system"),
        max_length=20,
        choices=[(key, _(system.name)) for key, system in SYSTEMS.items()],
        default=next(iter(SYSTEMS)),
    )
    pace = models.PositiveSmallIntegerField(
        _("posting pace"), choices=Pace.choices, default=Pace.DAILY
    )
    status = models.CharField(
        _("status"), max_length=10, choices=Status.choices, default=Status.RECRUITING
    )
    # JSON, in the shape that the system gives. See games/actions/sheets/house_rules.py.
    house_rules = models.TextField(default="{}")
    seats = models.PositiveSmallIntegerField(_("player seats"), default=5)
    content_limits = models.CharField(_("content limits"), max_length=300, blank=True)
    is_public = models.BooleanField(_("public"), default=False)
    is_listed = models.BooleanField(_("list on the recruiting board"), default=False)
    is_publishing_blocked = models.BooleanField(
        _("barred from public pages"), default=False
    )
    # Nobody can see it any more, and its rows are being deleted in batches.
    is_deleted = models.BooleanField(default=False, db_index=True)
    language = models.CharField(
        _("language"), max_length=5, choices=settings.LANGUAGES, default="es"
    )
    cover = models.FileField(blank=True)
    # The log's entries below this number came in an import: this server saw no roll.
    imported_entries = models.PositiveIntegerField(default=0)
    # The reasons that the administrator has hidden, by their entry's number. Every page
    # has its campaign, so here they cost no query. See `redact_reason`.
    hidden_reasons = models.JSONField(default=dict)
    # New at each change, to key caches. A count would repeat after a recovery.
    revision = models.BigIntegerField(default=0)
    # Its title, pitch and tags, for the archive's search.
    words = models.TextField(blank=True)
    paused_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("campaign")
        verbose_name_plural = _("campaigns")
        constraints = [
            build_choice_constraint("valid_campaign_status", status=Status.values),
            models.CheckConstraint(
                name="barred_campaign_is_hidden",
                check=Q(is_publishing_blocked=False)
                | Q(is_public=False, is_listed=False),
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def interval(self) -> timedelta:
        return timedelta(hours=self.pace)

    @property
    def directory(self) -> str:
        """Where its maps and handouts are, among the uploads."""
        return f"campaigns/{self.pk}"


class Tag(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=MAX_TAG)
    folded = models.TextField(db_index=True)
