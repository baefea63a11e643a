"""Changing who plays a character. Call under the campaign's lock."""
from games.actions.notifications.badges import update_badges_on_exit
from games.actions.posts.deleting import restrict_deleted_posts
from games.models.notifications import Notice
from games.models.roster import CampaignCharacter, FormerCharacter


def assign_player(
    campaign_character: CampaignCharacter,
    member_id: str | None,
    *,
    is_npc: bool = False
) -> None:
    """The character's secrets go to `member_id`, and its deleted posts do not."""
    if campaign_character.player_id:
        _save_former_character(campaign_character)
    FormerCharacter.objects.filter(
        member=member_id, character=campaign_character.pk
    ).delete()
    affected = Notice.objects.filter(
        member__in=[campaign_character.player_id, member_id]
    )
    with update_badges_on_exit(affected):
        campaign_character.player_id, campaign_character.is_npc = member_id, is_npc
        campaign_character.save(update_fields=["player", "is_npc"])
        restrict_deleted_posts(campaign_character)


def _save_former_character(campaign_character: CampaignCharacter) -> None:
    character = campaign_character.character
    version = character.versions.order_by("number").last()
    FormerCharacter.objects.update_or_create(
        member_id=campaign_character.player_id,
        character=character,
        defaults={
            "name": character.name,
            "description": character.description,
            "sheet": version.document if version else "",
        },
    )
