"""The permissions, labels and look-ups that templates may name."""
from characters.models import Verdict
from games.access.member_permissions import (
    require_leave_permission,
    require_manageable_member,
)
from games.access.permissions import (
    get_denial_reason,
    has_permission,
    require_gm,
    require_player,
    require_primary_gm,
)
from games.access.post_permissions import (
    require_changeable_post,
    require_restorable_post,
)
from games.access.scene_context import require_write_access
from games.actions.dice.rolls import (
    require_revealable,
    require_rollable_scene,
    require_withdraw_permission,
)
from games.actions.fights.clock import format_game_time
from games.actions.fights.combatant_actions import (
    require_command_permission,
    require_current_turn,
)
from games.actions.recruiting import require_answerable_application
from games.actions.roster.characters import require_editable_character
from games.actions.rulings.rolls import require_overrulable
from games.actions.scenes.lifecycle import require_deletable_scene
from games.actions.sheets.editing import require_submittable_sheet
from games.actions.sheets.notes import require_notes_access
from games.actions.sheets.rolling import require_answerable_challenge
from games.models.members import GM_ROLES, Role
from games.models.posts import Deleter
from games.models.recruiting import Answer
from games.models.scenes import AudienceKind
from games.models.timeline import PerformedBy
from games.selectors.archive.contents import estimate_reading_minutes
from games.selectors.archive.urls import get_chapter_url, get_story_url
from games.selectors.fights.tracker import get_tracker
from games.selectors.pending_actions import get_pending_replies, get_waiting_rolls
from games.selectors.sheets.roll_options import (
    build_own_panel,
    get_opponents,
    load_speaker_sheet,
)
from games.selectors.timeline.rendering import render_items
from games.web.dice.forms import ROLL_AUDIENCES
from games.web.timeline.forms import SPOKEN_AUDIENCES
from rules.difficulty import COMPARISON_LABELS
from rules.grades import Grade

GLOBALS = {
    "COMPARISON_LABELS": COMPARISON_LABELS,
    "GM_ROLES": GM_ROLES,
    "ROLL_AUDIENCES": ROLL_AUDIENCES,
    "SPOKEN_AUDIENCES": SPOKEN_AUDIENCES,
} | {
    getattr(named, "__name__"): named
    for named in (
        Answer,
        require_answerable_challenge,
        require_notes_access,
        require_submittable_sheet,
        get_opponents,
        build_own_panel,
        load_speaker_sheet,
        get_pending_replies,
        get_waiting_rolls,
        require_current_turn,
        require_command_permission,
        require_overrulable,
        render_items,
        format_game_time,
        get_chapter_url,
        get_story_url,
        estimate_reading_minutes,
        get_tracker,
        Grade,
        PerformedBy,
        AudienceKind,
        Deleter,
        Role,
        Verdict,
        has_permission,
        require_answerable_application,
        require_changeable_post,
        require_deletable_scene,
        require_editable_character,
        require_leave_permission,
        require_manageable_member,
        require_restorable_post,
        require_revealable,
        require_rollable_scene,
        require_withdraw_permission,
        require_write_access,
        get_denial_reason,
        require_gm,
        require_player,
        require_primary_gm,
    )
}
