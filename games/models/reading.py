from django.db import models

from characters.ids import ID_LENGTH
from games.models.members import Membership
from games.models.scenes import Scene


class Bookmark(models.Model):
    """How far a member has read in a scene, and as whom they last wrote there."""

    member = models.ForeignKey(
        Membership, models.CASCADE, related_name="bookmarks", db_index=False
    )
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="bookmarks")
    position = models.BigIntegerField()
    voice = models.CharField(max_length=ID_LENGTH, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_bookmark", fields=["member", "scene"])
        ]
