from django.db import models
from django.utils import timezone

from characters.ids import RandomIdModel
from characters.models import Character
from games.models.constraints import build_choice_constraint
from games.models.scenes import Scene
from games.models.timeline import Item


class PendingActionKind(models.TextChoices):
    POST = "post"
    ROLL = "roll"
    TURN = "turn"
    RULING = "ruling"
    HINT = "hint"


# Excludes the pending actions of a deleted post, until it is restored.
IS_ACTIVE = models.Q(item__post__restores_to=None)


class PendingAction(RandomIdModel):
    """Something that the game is waiting for. Settling it deletes it."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="pending_actions")
    kind = models.CharField(max_length=10, choices=PendingActionKind.choices)
    # Who must act. With none, the GM.
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, related_name="pending_actions"
    )
    # What must be answered. A turn in a fight has none.
    item = models.ForeignKey(
        Item, models.CASCADE, null=True, related_name="pending_actions"
    )
    since = models.DateTimeField(default=timezone.now)
    # A late post only shows as late. A late roll is made, and a late turn passes.
    due_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(name="pending_action_deadline", fields=["kind", "due_at"])
        ]
        constraints = [
            build_choice_constraint(
                "valid_pending_action_kind", kind=PendingActionKind.values
            )
        ]
