from django.db import models

from characters.ids import RandomIdModel
from characters.models import Character
from games.models.scenes import Scene
from games.models.timeline import Item


class StandingSuccess(RandomIdModel):
    """A roll that a character need not make again in a scene, for now."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="standing_successes")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    pick = models.CharField(max_length=100)
    roll = models.ForeignKey(Item, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_standing_success", fields=["scene", "character", "pick"]
            )
        ]
