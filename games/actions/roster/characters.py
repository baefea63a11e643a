from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.actions import describe
from characters.models import Character
from games.access.permissions import require_gm, require_player
from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.actions.locking import lock_and_reload
from games.actions.pending_actions.lifecycle import resolve_pending_actions
from games.actions.roster.players import assign_player
from games.actions.storage import consume_storage
from games.core.idempotency import derive_id
from games.models.campaigns import Campaign
from games.models.fights import Combatant
from games.models.members import PLAYING_ROLES, Membership
from games.models.pending_actions import PendingAction
from games.models.roster import CampaignCharacter
from games.models.scenes import Scene
from games.realtime import events


def require_editable_character(
    viewer: Viewer, campaign_character: CampaignCharacter
) -> None:
    if not (viewer.is_gm or campaign_character.pk in viewer.character_ids):
        raise PermissionDenied(_("Only its player and the GM can change a character."))


def add_character(
    campaign: Campaign,
    *,
    player_id: str | None,
    idempotency_key: str | None = None,
    **description: Any,
) -> CampaignCharacter:
    """Call under the campaign's lock."""
    character = Character(pk=derive_id(idempotency_key))
    if duplicate := campaign.campaign_characters.filter(pk=character.pk).first():
        return duplicate
    campaign_character = campaign.campaign_characters.create(
        character=describe(character, **description),
        player_id=player_id,
        is_npc=player_id is None,
    )
    events.publish_access_changed(campaign)
    return campaign_character


def create_character(
    viewer: Viewer, *, is_npc: bool = False, **description: Any
) -> CampaignCharacter:
    with lock_and_reload(viewer) as viewer:
        (require_gm if is_npc else require_player)(viewer)
        consume_storage(viewer, *description.values())
        player_id = None if is_npc else viewer.member_id
        return add_character(viewer.campaign, player_id=player_id, **description)


def update_character(
    viewer: Viewer, campaign_character: CampaignCharacter, **description: Any
) -> None:
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_editable_character(viewer, campaign_character)
        consume_storage(viewer, *description.values())
        describe(campaign_character.character, **description)


def show_numbers(
    viewer: Viewer, campaign_character: CampaignCharacter, *, shows: bool
) -> None:
    """From now on. Each earlier card has a button of its own."""
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_gm(viewer)
        campaign_character.shows_numbers = shows
        campaign_character.save(update_fields=["shows_numbers"])
        events.publish_dashboard_changed(viewer.campaign)
        in_sight = Combatant.objects.filter(
            character=campaign_character.pk, is_hidden=False
        )
        for scene in Scene.objects.filter(fight__combatants__in=in_sight):
            events.publish_scene_changed(
                scene, SceneContext(viewer, scene).everyone.keys
            )


def retire_character(
    viewer: Viewer, campaign_character: CampaignCharacter, *, is_retired: bool
) -> None:
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_editable_character(viewer, campaign_character)
        if Combatant.objects.filter(character=campaign_character.pk, exit="").exists():
            raise PermissionDenied(_("This character is in a fight."))
        resolve_pending_actions(
            PendingAction.objects.filter(character=campaign_character.pk)
        )
        campaign_character.is_retired = is_retired
        campaign_character.save(update_fields=["is_retired"])


def select_possible_players(campaign: Campaign) -> QuerySet[Membership]:
    return campaign.memberships.filter_current().filter(role__in=PLAYING_ROLES)


def transfer_character(
    viewer: Viewer, campaign_character: CampaignCharacter, *, player: Membership | None
) -> None:
    """The character's secrets go with it. With no player, it becomes an NPC."""
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_gm(viewer)
        if (
            player
            and not select_possible_players(viewer.campaign)
            .filter(pk=player.pk)
            .exists()
        ):
            raise PermissionDenied(_("Only players and GMs can have characters."))
        assign_player(
            campaign_character, player.pk if player else None, is_npc=player is None
        )
        events.publish_access_changed(viewer.campaign)
