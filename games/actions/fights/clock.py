"""A scene's game time."""
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Cause
from games.access.permissions import require_gm
from games.access.scene_context import AudienceRequest, SceneContext
from games.access.viewer import Viewer
from games.actions.dice.cards import create_log_card
from games.actions.fights.turns import advance_turn
from games.actions.locking import lock_and_reload
from games.actions.roll_requests.death_saves import request_death_saves
from games.actions.sheets.versions import change_sheet
from games.core.clock import DAY, HOUR, MINUTE
from games.models.fights import Combatant
from games.models.scenes import AudienceKind, Scene
from games.realtime.events import publish_tracker_changed
from games.selectors.sheets.loading import load_sheets
from rules.explanation import RollReport
from rules.text import Message


def format_game_time(seconds: int) -> Message:
    time = f"{seconds % DAY // HOUR:02}:{seconds % HOUR // MINUTE:02}"
    return Message("Day {day}, {time}", day=seconds // DAY + 1, time=time)


def advance_clock(viewer: Viewer, scene: Scene, *, by: timedelta, seen: int) -> None:
    """For those present and the fight's NPCs. `seen` is the time on the GM's page."""
    with lock_and_reload(viewer, scene) as viewer:
        require_gm(viewer)
        if seen != scene.clock:
            raise ValidationError(_("The clock has moved since, so nothing was done."))
        seconds, scene_context = int(by.total_seconds()), SceneContext(viewer, scene)
        scene.clock += seconds
        scene.save(update_fields=["clock"])
        report = RollReport(
            Message("Time passes"), outcome=format_game_time(scene.clock)
        )
        create_log_card(scene_context, report, kind="clock", seconds=seconds)
        fighting = dict(
            Combatant.objects.filter(fight__scene=scene).values_list(
                "character", "is_hidden"
            )
        )
        campaign_characters = viewer.campaign.campaign_characters.filter(
            pk__in={*scene_context.present, *fighting}
        )
        sheets = load_sheets(
            viewer,
            [campaign_character.pk for campaign_character in campaign_characters],
        )
        for campaign_character in campaign_characters:
            sheet = sheets[campaign_character.pk]
            if scene.clock // DAY > seen // DAY:
                change_sheet(
                    viewer, sheet, sheet.character.get_daily_changes(), Cause.TIME
                )
            if sheet.character.get_death_save_key():
                hours, left = divmod(
                    campaign_character.seconds_since_death_save + seconds, HOUR
                )
                campaign_character.seconds_since_death_save = left
                campaign_character.save(update_fields=["seconds_since_death_save"])
                is_hidden = fighting.get(campaign_character.pk)
                address = (
                    AudienceRequest(AudienceKind.GM) if is_hidden else AudienceRequest()
                )
                request_death_saves(scene, campaign_character.pk, hours, address)
        advance_turn(scene)
        publish_tracker_changed(scene_context)
