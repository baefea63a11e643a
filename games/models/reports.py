from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models.members import Membership
from games.models.pictures import Picture
from games.models.timeline import Item


class Report(models.Model):
    """It shows the administrator one post or reason, as its reader saw it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    reporter = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="reports",
        verbose_name=_("reported by"),
    )
    # Of the version that was reported, whoever has edited the post since.
    writer = models.ForeignKey(
        Membership, models.CASCADE, related_name="+", verbose_name=_("written by")
    )
    reason = models.TextField(_("Reason"))
    text = models.TextField(_("Post"))
    pictures = models.ManyToManyField(Picture, related_name="reports")
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return str(self.pk)
