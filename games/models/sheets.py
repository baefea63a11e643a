from django.db import models

from characters.ids import ID_LENGTH
from characters.models import Character
from games.models.timeline import Item


class Note(models.Model):
    """Notes on a character, for the holder of one key: a member's own, or the GMs'."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="notes")
    key = models.CharField(max_length=ID_LENGTH)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_note", fields=["character", "key"])
        ]


class Challenge(models.Model):
    """An opposed roll that waits for its second side."""

    item = models.OneToOneField(
        Item, models.CASCADE, primary_key=True, related_name="challenge"
    )
    opponent = models.ForeignKey(Character, models.RESTRICT, related_name="+")
    # The challenger's house rules, sheet, pick and options when they declared it.
    declaration = models.TextField()
    is_answered = models.BooleanField(default=False)
