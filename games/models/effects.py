from django.db import models

from characters.models import Character
from games.models.timeline import Item


class CardEffects(models.Model):
    """What a card did besides appearing, so that the GM can revert or replace it.

    Only GMs' pages read it. An imported card, or one made by version 0.1.0, has none.
    """

    item = models.OneToOneField(
        Item, models.CASCADE, primary_key=True, related_name="effects"
    )
    # Whether another card triggered this one, as an attack does a save against death.
    is_follow_up = models.BooleanField(default=False)
    # The cards and the prepared narration that this one triggered.
    follow_up_ids = models.JSONField(default=list)
    # [item id, character id] of each requested roll that this card made unnecessary.
    resolved_requests = models.JSONField(default=list)
    # The fight before and after, as `read_tracker` returns it.
    tracker_before = models.JSONField(null=True)
    tracker_after = models.JSONField(null=True)
    # By grade, the fields of a `rules.consequences.Consequence`.
    consequences = models.JSONField(default=dict)
    # What stays when the outcome is overruled: the paths of the roller's sheet that
    # paid for the roll, the combatants' memories, and whether the turn was ended.
    cost_paths = models.JSONField(default=list)
    memories = models.JSONField(default=dict)
    ends_turn = models.BooleanField(default=False)


class SheetEffect(models.Model):
    """The consecutive versions of one sheet that a card and its follow-ups wrote."""

    card = models.ForeignKey(CardEffects, models.CASCADE, related_name="sheet_effects")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    first_number = models.PositiveIntegerField()
    last_number = models.PositiveIntegerField()
    # Whether it came only from the character's turn beginning, as when a stun ends.
    is_from_turn = models.BooleanField(default=False)
