"""Rolls from a sheet. The sheet is read, paid from and rolled under one lock."""
import json

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from characters.rulebook import serialize_document
from characters.sheets import Sheet
from games.access.scene_context import AudienceRequest, SceneContext, require_speaker
from games.access.viewer import Viewer
from games.access.visibility import get_audience_keys
from games.actions.dice.rolls import require_rollable_scene
from games.actions.locking import lock_and_reload
from games.actions.notifications.lifecycle import notify
from games.actions.pending_actions.lifecycle import resolve_pending_actions
from games.actions.sheets.roll_execution import execute_sheet_roll
from games.actions.storage import consume_storage
from games.actions.timeline import add_item, find_duplicate_item
from games.models.notifications import NoticeKind
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.scenes import Scene
from games.models.sheets import Challenge
from games.models.timeline import Item
from games.realtime import events
from games.selectors.sheets.house_rules import parse_rulebook
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_options import (
    build_own_panel,
    get_opponents,
    get_threat_options,
)
from games.selectors.sheets.roll_selection import FormData, RollSelection
from games.selectors.timeline.rows import TimelineRow, load_item_rows
from rules.explanation import RollReport
from rules.redaction import build_redacted_contest
from rules.sheet_rules import Attempt, FixedResult
from rules.text import Message


def roll_from_sheet(
    viewer: Viewer,
    scene: Scene,
    *,
    voice: str,
    typed: FormData,
    reason: str = "",
    address: AudienceRequest = AudienceRequest(),
    nonce: str = "",
    submission: str | None = None,
) -> Item:
    """`typed` holds the pick, its options and, for a challenge, the opponent."""
    with lock_and_reload(viewer, scene) as viewer:
        require_rollable_scene(viewer, scene)
        if first := find_duplicate_item(viewer, submission):
            return first
        scene_context = SceneContext(viewer, scene)
        require_speaker(scene_context, voice)
        sheet = load_sheet(viewer, voice)
        panel = build_own_panel(scene_context, sheet, typed)
        attempt = panel.attempt()
        if (
            panel.key == sheet.character.get_death_save_key()
            and PendingAction.objects.filter(
                character=voice, item__call__pick=panel.key
            )
        ):
            raise ValidationError(
                _("This roll has been called for: use its own button.")
            )
        consume_storage(viewer, serialize_document(sheet.document))
        item = add_item(
            scene_context, voice=voice, address=address, submission=submission
        )
        kind = "check"
        if panel.opponent_id:
            kind = "challenge"
            attempt = _create_challenge(scene_context, item, sheet, panel, attempt)
        execute_sheet_roll(
            scene_context,
            item,
            sheet,
            panel,
            attempt,
            kind=kind,
            reason=reason,
            nonce=nonce,
        )
        return item


def _create_challenge(
    scene_context: SceneContext,
    item: Item,
    sheet: Sheet,
    panel: RollSelection,
    attempt: Attempt,
) -> Attempt:
    """The challenger pays now, and their dice wait for the opponent's."""
    opponent_id, campaign = panel.opponent_id, scene_context.viewer.campaign
    name = get_opponents(scene_context, item.voice).get(opponent_id)
    if name is None:
        raise ValidationError(_("That opponent is not in this scene now."))
    if load_sheet(scene_context.viewer, opponent_id).is_down:
        raise ValidationError(
            _("%(name)s is in no state to answer a challenge."), params={"name": name}
        )
    keys = get_audience_keys(item.audience_id)
    is_npc = opponent_id not in scene_context.present
    if not (is_npc or opponent_id in keys or keys == scene_context.everyone.keys):
        raise ValidationError(_("The opponent must be able to see the challenge."))
    declaration = {
        "house": campaign.house_rules,
        "sheet": serialize_document(sheet.document),
        "pick": panel.key,
        "options": panel.options,
    }
    Challenge.objects.create(
        item=item, opponent_id=opponent_id, declaration=serialize_document(declaration)
    )
    item.pending_actions.create(
        scene=item.scene, kind=PendingActionKind.ROLL, character_id=opponent_id
    )
    notify(campaign, NoticeKind.ROLL, [opponent_id], item=item)
    title = Message("Challenges {name} to an opposed roll", name=name)
    pick = panel.get_chosen()
    declared = Message("{name} {number}", name=pick.label, number=pick.hint)
    report = RollReport(title, f"{campaign.system}#opposed", notes=(declared,))
    return Attempt(FixedResult(report), attempt.cost)


def require_answerable_challenge(viewer: Viewer, row: TimelineRow) -> None:
    if not row.opponent_id or row.is_answered or row.withdrawn_because:
        raise PermissionDenied(_("This challenge is not waiting for an answer."))
    if not (viewer.is_gm or row.opponent_id in viewer.character_ids):
        raise PermissionDenied(_("Only whoever plays the opponent can answer."))


def build_challenge_panel(
    scene_context: SceneContext, challenge: Challenge, sheet: Sheet, typed: FormData
) -> RollSelection:
    item, declared = challenge.item, json.loads(challenge.declaration)
    system_key = scene_context.viewer.campaign.system
    challenger = parse_rulebook(system_key, declared["house"]).open(declared["sheet"])
    theirs = challenger.get_picks()[declared["pick"]].attempt(declared["options"])
    names = str(item.character), challenge.opponent.name
    hidden_sides = scene_context.has_hidden_stats_for(
        item.voice
    ), scene_context.has_hidden_stats_for(challenge.opponent_id)

    def adapt(mine: Attempt) -> Attempt:
        duel = build_redacted_contest(theirs, mine, names, hidden_sides, system_key)
        return Attempt(duel, mine.cost, has_secret_odds=hidden_sides[0])

    picks = {
        k: pick for k, pick in sheet.character.get_picks().items() if pick.can_oppose
    }
    return RollSelection(
        picks,
        typed,
        get_threat_options(scene_context, sheet),
        adapt,
        is_opposed=True,
        sees_secrets=scene_context.viewer.is_gm,
    )


def roll_for_challenge(
    viewer: Viewer,
    challenge: Challenge,
    *,
    typed: FormData,
    nonce: str = "",
    submission: str | None = None,
) -> Item:
    with lock_and_reload(viewer, challenge) as viewer:
        if first := find_duplicate_item(viewer, submission):
            return first
        asked, voice = challenge.item, challenge.opponent_id
        require_answerable_challenge(viewer, *load_item_rows(viewer, asked.pk))
        scene_context = SceneContext(viewer, asked.scene)
        sheet = load_sheet(viewer, voice)
        panel = build_challenge_panel(scene_context, challenge, sheet, typed)
        attempt = panel.attempt()
        item = add_item(
            scene_context, voice=voice, address=asked.audience, submission=submission
        )
        Challenge.objects.filter(pk=challenge.pk).update(is_answered=True)
        resolve_pending_actions(asked.pending_actions.all())
        events.publish_item_changed(asked)
        entry = asked.roll.entry
        facts = {"entry": entry.seq, "reason": json.loads(entry.body)["reason"]}
        execute_sheet_roll(
            scene_context,
            item,
            sheet,
            panel,
            attempt,
            kind="check",
            nonce=nonce,
            **facts,
        )
        return item
