"""An edit of a sheet in play: it goes through the fight's rules, and reaches the GM."""
from contextlib import contextmanager
from typing import Iterator

from characters.merge import Edit
from characters.sheets import Sheet
from games.access.scene_context import SceneContext, get_system_context
from games.access.viewer import GM_KEY, Viewer
from games.actions.effects.recording import record_effects, record_sheet_version
from games.actions.locking import lock_and_reload
from games.actions.notifications.lifecycle import notify
from games.actions.rulings.sheets import describe_differences, log_sheet_change
from games.actions.sheets.editing import revert_sheet, save_sheet
from games.models.effects import CardEffects
from games.models.fights import Combatant
from games.models.notifications import Notice, NoticeKind
from games.models.roster import CampaignCharacter
from games.models.timeline import PerformedBy
from games.selectors.sheets.loading import load_sheet
from rules.explanation import RollReport
from rules.text import Message


def _log_edit_in_fight(
    viewer: Viewer,
    campaign_character: CampaignCharacter,
    combatant: Combatant,
    before: Sheet,
    after: Sheet,
) -> None:
    """States are in view of the scene. Other values are for the player and the GMs."""
    scene, states = combatant.fight.scene, after.character.list_states()
    scene_context = (
        SceneContext(viewer, scene)
        if viewer.is_gm
        else get_system_context(scene, PerformedBy.SERVER)
    )
    title = (
        Message("the GM edited the sheet")
        if viewer.is_gm
        else Message("its player edited the sheet")
    )
    has_new_states = states != before.character.list_states()
    notes = tuple(states or [Message("No wounds or states.")]) if has_new_states else ()
    report = RollReport(
        title, notes=notes, hidden_notes=describe_differences(before, after)
    )
    is_private = combatant.is_hidden or not has_new_states
    with record_effects(scene, CardEffects(), with_tracker=True) as effects:
        record_sheet_version(campaign_character.pk, after.number)
        effects.item = log_sheet_change(
            scene_context, campaign_character, report, (before, after), is_private
        )


def _notify_gms(viewer: Viewer, campaign_character: CampaignCharacter) -> None:
    unread = Notice.objects.filter(
        character=campaign_character.pk, kind=NoticeKind.EDITED, is_read=False
    )
    told = map(str, unread.values_list("member", flat=True))
    notify(
        viewer.campaign,
        NoticeKind.EDITED,
        [GM_KEY],
        but=list(told),
        character=campaign_character.character,
    )


@contextmanager
def _track_sheet_edit(
    viewer: Viewer, campaign_character: CampaignCharacter
) -> Iterator[Viewer]:
    with lock_and_reload(viewer, campaign_character) as viewer:
        before = load_sheet(viewer, campaign_character.pk)
        yield viewer
        after = load_sheet(viewer, campaign_character.pk)
        if (
            before.character.get_tracked_values()
            == after.character.get_tracked_values()
        ):
            return
        combatant = Combatant.objects.filter(
            character=campaign_character.pk, exit=""
        ).first()
        if combatant:
            _log_edit_in_fight(viewer, campaign_character, combatant, before, after)
        # Filling in a new sheet is no change.
        if not viewer.is_gm and (before.number or combatant):
            _notify_gms(viewer, campaign_character)


def edit_sheet(
    viewer: Viewer, campaign_character: CampaignCharacter, edit: Edit
) -> None:
    with _track_sheet_edit(viewer, campaign_character) as viewer:
        save_sheet(viewer, campaign_character, edit)


def restore_sheet_version(
    viewer: Viewer, campaign_character: CampaignCharacter, number: int, *, whole: bool
) -> None:
    with _track_sheet_edit(viewer, campaign_character) as viewer:
        revert_sheet(viewer, campaign_character, number, whole=whole)
