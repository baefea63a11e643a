from django.db import models

from games.models.campaigns import Campaign
from games.models.timeline import Item

MAX_WITHDRAWAL_REASON = 200


class Entry(models.Model):
    """One link of a campaign's chain. Triggers (see guards.py) keep it as written."""

    campaign = models.ForeignKey(
        Campaign, models.DO_NOTHING, related_name="entries", db_index=False
    )
    seq = models.PositiveIntegerField()
    prev = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    commit = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    body = models.TextField()
    # The entry is open to whoever sees this item. With none, it is open to all.
    item = models.ForeignKey(Item, models.DO_NOTHING, null=True, related_name="entries")
    # Of those, only to the GMs, until they show the card's hidden numbers.
    is_hidden = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_chain", fields=["campaign", "seq"])
        ]


class PendingSecret(models.Model):
    """The next entry's secret. A table of its own keeps it out of other queries."""

    campaign = models.OneToOneField(
        Campaign, models.CASCADE, primary_key=True, related_name="+"
    )
    secret = models.CharField(max_length=64)


class Roll(models.Model):
    """A card in a scene. It shows what its entry says, and what later ones added."""

    item = models.OneToOneField(
        Item, models.CASCADE, primary_key=True, related_name="roll"
    )
    entry = models.OneToOneField(Entry, models.DO_NOTHING, related_name="+")
    # The same card with its hidden numbers, if it has any.
    hidden_entry = models.OneToOneField(
        Entry, models.DO_NOTHING, null=True, related_name="+"
    )
    shows_hidden = models.BooleanField(default=False)
    overruled_as = models.CharField(max_length=10, blank=True)
    is_revealed = models.BooleanField(default=False)
    withdrawn_because = models.CharField(max_length=MAX_WITHDRAWAL_REASON, blank=True)
