"""Every change to a sheet, and what must follow from it."""
from characters.models import Cause
from characters.sheets import Sheet
from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.actions.effects.recording import (
    record_resolved_requests,
    record_sheet_version,
)
from games.actions.pending_actions.lifecycle import resolve_pending_actions
from games.models.fights import Combatant
from games.models.pending_actions import PendingAction
from games.models.roster import CampaignCharacter
from games.realtime import events
from rules.schema import Document
from rules.sheet_rules import Changes


def get_author_name(viewer: Viewer) -> str:
    return viewer.campaign.memberships.get(pk=viewer.member_id).name


def write_sheet(
    viewer: Viewer, sheet: Sheet, document: Document, cause: Cause
) -> Sheet:
    """Call under the campaign's lock, with a sheet that was read under it."""
    after = sheet.replace(document, author_name=get_author_name(viewer), cause=cause)
    character_id, was, now = sheet.character_id, sheet.character, after.character
    if after.number != sheet.number:
        record_sheet_version(character_id, after.number)
    if was.get_death_save_key() and not now.get_death_save_key():
        saves = PendingAction.objects.filter(
            character=character_id, item__call__pick=was.get_death_save_key()
        )
        record_resolved_requests(saves)
        resolve_pending_actions(saves)
    if now.get_death_save_key() and not was.get_death_save_key():
        CampaignCharacter.objects.filter(pk=character_id).update(
            seconds_since_death_save=0
        )
    events.publish_sheet_changed(viewer.campaign, character_id)
    in_sight = Combatant.objects.filter(character=character_id, is_hidden=False)
    for combatant in in_sight.select_related(
        "fight__scene", "character__campaign_character"
    ):
        shows_numbers = combatant.character.campaign_character.shows_numbers
        if was.list_states() != now.list_states() or shows_numbers:
            scene = combatant.fight.scene
            events.publish_scene_changed(
                scene, SceneContext(viewer, scene).everyone.keys
            )
    return after


def change_sheet(viewer: Viewer, sheet: Sheet, changes: Changes, cause: Cause) -> Sheet:
    document = sheet.changed(changes)
    if document == sheet.document:
        return sheet
    return write_sheet(viewer, sheet, document, cause)
