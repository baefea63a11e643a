from django.db import models
from django.db.models import Q

from characters.models import MAX_NAME, Character
from games.models.campaigns import Campaign
from games.models.members import Membership


class CampaignCharacter(models.Model):
    """A character's place in a campaign, and who plays it."""

    character = models.OneToOneField(
        Character, models.CASCADE, primary_key=True, related_name="campaign_character"
    )
    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="campaign_characters"
    )
    # Empty for an NPC, and for a player's character that waits for a new player.
    player = models.ForeignKey(
        Membership, models.SET_NULL, null=True, related_name="campaign_characters"
    )
    is_npc = models.BooleanField(default=False)
    is_retired = models.BooleanField(default=False)
    shows_numbers = models.BooleanField(default=False)
    # One of several copies of an NPC, made for a fight.
    is_extra = models.BooleanField(default=False)
    # Game seconds since its last save was due, while it is dying.
    seconds_since_death_save = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="npc_has_no_player", check=Q(is_npc=False) | Q(player=None)
            )
        ]

    @property
    def has_hidden_stats(self) -> bool:
        """Whether its numbers are the GM's secret."""
        return self.is_npc and not self.shows_numbers


class FormerCharacter(models.Model):
    """A character as it was when a member stopped playing it, for their data download.

    It is a copy because what happens to the character afterwards is not theirs to read.
    """

    member = models.ForeignKey(
        Membership, models.CASCADE, related_name="former_characters", db_index=False
    )
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    name = models.CharField(max_length=MAX_NAME)
    description = models.TextField(blank=True)
    # JSON, as in `SheetVersion.document`. Empty if the sheet was never saved.
    sheet = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_former_character", fields=["member", "character"]
            )
        ]
