import json
from typing import Any

from django.db import models

from characters.models import Character
from games.models.timeline import Item


class Call(models.Model):
    """A roll that the GM requests, with a PendingAction for each character."""

    item = models.OneToOneField(
        Item, models.CASCADE, primary_key=True, related_name="call"
    )
    pick = models.CharField(max_length=100)
    # The pick's options that the GM has set, the difficulty among them.
    options = models.JSONField(default=dict)
    is_hidden = models.BooleanField(default=False)
    opponent = models.ForeignKey(
        Character, models.RESTRICT, null=True, related_name="+"
    )
    opponent_pick = models.CharField(max_length=100, blank=True)
    # Narration by grade. It is in no log entry: what is not rolled is never read.
    outcomes = models.JSONField(default=dict)
    # The hourly saves that are due after this one.
    repeats = models.PositiveIntegerField(default=0)

    def get_facts(self) -> dict[str, Any]:
        """For the entries that answer it."""
        entry = self.item.roll.entry
        reason = json.loads(entry.body)["reason"]
        return {"call": True, "entry": entry.seq, "reason": reason}
