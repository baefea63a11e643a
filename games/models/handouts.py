from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.ids import ID_LENGTH, RandomIdModel
from games.models.campaigns import Campaign


class Handout(RandomIdModel):
    """Something that the GM has prepared. A private note is one that is never shown."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="handouts")
    is_note = models.BooleanField()
    title = models.CharField(_("title"), max_length=120)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    image = models.FileField(blank=True)
    written_at = models.DateTimeField(default=timezone.now)


class HandoutGrant(models.Model):
    handout = models.ForeignKey(
        Handout, models.CASCADE, related_name="grants", db_index=False
    )
    # A character's id, or the key that the whole table holds.
    key = models.CharField(max_length=ID_LENGTH)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_showing", fields=["handout", "key"])
        ]
