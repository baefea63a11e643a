from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.ids import ID_LENGTH, RandomIdModel
from characters.models import MAX_NAME, Character
from games.models.members import Membership
from games.models.scenes import Audience, Scene


class PerformedBy(models.TextChoices):
    GM = "gm", _("Played by the GM")
    DEADLINE = "deadline", _("By the server: the deadline passed")
    SERVER = "server", _("By the server")


class Item(RandomIdModel):
    """A post's or a roll's place in a scene: who spoke, when, and to whom."""

    scene = models.ForeignKey(
        Scene, models.CASCADE, related_name="items", db_index=False
    )
    # Microseconds of the clock, not a count: it serves as the cursor in pages, and a
    # gap in a count would give away a hidden item.
    position = models.BigIntegerField()
    audience = models.ForeignKey(Audience, models.RESTRICT, related_name="items")
    author = models.ForeignKey(
        Membership, models.RESTRICT, related_name="items", db_index=False
    )
    # The speaker's key: a character's id, a member's own, or the GMs' for narration.
    voice = models.CharField(max_length=ID_LENGTH)
    character = models.ForeignKey(
        Character, models.RESTRICT, null=True, related_name="items"
    )
    # The name of an NPC that the GM has made up for this post.
    alias = models.CharField(max_length=MAX_NAME, blank=True)
    stand_in = models.CharField(max_length=10, choices=PerformedBy.choices, blank=True)
    # Identifies one press of a button, however many times it is sent.
    submission = models.CharField(max_length=64, null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_per_place", fields=["scene", "position"]),
            models.UniqueConstraint(
                name="one_per_submission", fields=["author", "submission"]
            ),
        ]

    @property
    def is_imported(self) -> bool:
        return self.author.is_imported
