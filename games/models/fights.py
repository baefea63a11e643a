from django.db import models
from django.utils.translation import gettext_lazy as _

from characters.ids import RandomIdModel
from characters.models import Character
from games.models.scenes import Scene


class Fight(models.Model):
    """A scene's running fight. Ending it deletes it: its story is in the cards."""

    scene = models.OneToOneField(
        Scene, models.CASCADE, primary_key=True, related_name="fight"
    )
    round = models.PositiveIntegerField(default=1)
    is_strict = models.BooleanField(default=False)
    is_threatening = models.BooleanField(default=True)
    turn_limit = models.DurationField(null=True)
    map = models.FileField(blank=True)


class Phase(models.TextChoices):
    """Where a combatant is in this round."""

    WAITING = "waiting"
    UP = "up"
    DONE = "done"


class Exit(models.TextChoices):
    FLED = "fled", _("Fled")
    SURRENDERED = "surrendered", _("Surrendered")


class Combatant(RandomIdModel):
    fight = models.ForeignKey(Fight, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, related_name="combatants")
    is_ally = models.BooleanField()
    # A hidden one never holds the turn, or the wait would give it away.
    is_hidden = models.BooleanField(default=False)
    # Those who share one act as one.
    group = models.CharField(max_length=16)
    initiative = models.IntegerField()
    tiebreak = models.IntegerField()
    position = models.PositiveIntegerField()
    phase = models.CharField(
        max_length=10, choices=Phase.choices, default=Phase.WAITING
    )
    exit = models.CharField(max_length=12, choices=Exit.choices, blank=True)
    # Counts what it has done, so that a button drawn before then does nothing.
    step = models.PositiveIntegerField(default=0)
    memory = models.JSONField(default=dict)
    note = models.CharField(max_length=120, blank=True)
    # Standing orders: a text for the GM, and an action as its form sent it.
    orders = models.CharField(max_length=1_000, blank=True)
    ordered_action = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_combatant", fields=["fight", "character"])
        ]
