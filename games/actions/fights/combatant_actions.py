"""What a combatant does, by its player's hand or the GM's."""
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import F
from django.utils.translation import gettext as _

from characters.models import Cause
from characters.sheets import Sheet
from games.access.permissions import require_gm
from games.access.scene_context import (
    AudienceRequest,
    SceneContext,
    get_system_context,
    require_speaker,
)
from games.access.viewer import Viewer
from games.actions.dice.cards import create_log_card, record_report
from games.actions.effects.recording import record_effects, set_consequences
from games.actions.fights.copies import assign_number
from games.actions.fights.turns import (
    advance_turn,
    apply_turn_start,
    join_the_round,
    set_phase,
)
from games.actions.locking import lock_and_reload
from games.actions.roll_requests.death_saves import handle_damage
from games.actions.sheets.roll_execution import build_declaration
from games.actions.sheets.versions import change_sheet
from games.actions.storage import consume_storage
from games.actions.timeline import add_item, find_duplicate_item
from games.core.confirmation import require_confirmation
from games.models.effects import CardEffects
from games.models.fights import Combatant, Exit, Phase
from games.models.scenes import AudienceKind
from games.models.timeline import PerformedBy
from games.realtime import events
from games.realtime.events import publish_tracker_changed
from games.selectors.fights.turn_order import (
    CombatantState,
    get_combatant_state,
    get_turn_order,
)
from games.selectors.sheets.roll_selection import FormData, RollSelection
from rules.combat import ActionResult
from rules.dice.roller import DiceSource
from rules.explanation import RollReport
from rules.text import Message, format_message


def require_command_permission(viewer: Viewer, character_id: str) -> None:
    if not (viewer.is_gm or character_id in viewer.character_ids):
        raise PermissionDenied(_("Only its player and the GM can do this."))


def require_current_turn(viewer: Viewer, combatant: Combatant) -> None:
    """The GM can play anyone at any time."""
    require_command_permission(viewer, combatant.character_id)
    if combatant.exit:
        raise PermissionDenied(_("This character has left the fight."))
    if combatant.phase != Phase.UP and not viewer.is_gm:
        raise PermissionDenied(_("It is not this character's turn."))


def require_current_step(combatant: Combatant, step: int) -> None:
    """Raise ValidationError if `combatant` has acted since a page showed `step`."""
    if step != combatant.step:
        raise ValidationError(
            _("The fight has moved on, so nothing was done. Look again.")
        )


def build_action_panel(
    viewer: Viewer, places: list[CombatantState], combatant: Combatant, typed: FormData
) -> RollSelection:
    (me,) = (place for place in places if place.combatant == combatant)
    others = [place.fighter for place in places if place.is_in_play and place != me]
    return RollSelection(me.fighter.actions(others), typed, sees_secrets=viewer.is_gm)


def perform_combat_action(
    viewer: Viewer,
    combatant: Combatant,
    typed: FormData,
    *,
    step: int,
    ends_turn: bool,
    is_confirmed: bool = False,
    reason: str = "",
    nonce: str = "",
    submission: str | None = None,
) -> None:
    with lock_and_reload(viewer, combatant) as viewer:
        if find_duplicate_item(viewer, submission):
            return
        require_command_permission(viewer, combatant.character_id)
        require_current_step(combatant, step)
        require_current_turn(viewer, combatant)
        consume_storage(viewer)
        # First, so that the card has the name that it takes in view.
        _show_combatant(viewer, combatant)
        _roll_action(
            viewer,
            combatant,
            typed,
            ends_turn,
            is_confirmed,
            submission,
            reason=reason,
            nonce=nonce,
        )


def _roll_action(
    viewer: Viewer,
    combatant: Combatant,
    typed: FormData,
    ends_turn: bool,
    is_confirmed: bool,
    submission: str | None,
    **facts: Any,
) -> None:
    fight, voice = combatant.fight, combatant.character_id
    scene_context = SceneContext(viewer, fight.scene)
    places = {
        place.combatant.character_id: place for place in get_turn_order(scene_context)
    }
    panel = build_action_panel(viewer, list(places.values()), combatant, typed)
    attempt = panel.attempt()
    require_confirmation(format_message(attempt.warning, _), is_confirmed=is_confirmed)
    item = add_item(scene_context, voice=voice, submission=submission)
    effects = CardEffects(item=item, cost_paths=list(attempt.cost), ends_turn=ends_turn)
    Combatant.objects.filter(pk=combatant.pk).update(step=F("step") + 1)
    changed: list[tuple[Sheet, Sheet]] = []

    def play(draw: DiceSource) -> RollReport:
        action_result = attempt.test.roll(draw)
        assert isinstance(action_result, ActionResult)
        for key, changes in action_result.sheets.items():
            before = places[key].sheet
            changed.append((before, change_sheet(viewer, before, changes, Cause.ROLL)))
        for key, memory in action_result.memories.items():
            fight.combatants.filter(character=key).update(memory=memory)
        effects.memories = action_result.memories
        set_consequences(effects, action_result.consequences)
        return action_result.report

    def apply_result(report: RollReport) -> None:
        for before, after in changed:
            handle_damage(scene_context.scene, before, after)
        if ends_turn:
            set_phase(scene_context, fight, combatant, Phase.DONE)
        advance_turn(scene_context.scene)

    facts |= build_declaration(panel, scene_context.has_hidden_stats_for(voice))
    with record_effects(scene_context.scene, effects, with_tracker=True):
        record_report(item, play, then=apply_result, kind="action", **facts)
    publish_tracker_changed(scene_context)


def _show_combatant(viewer: Viewer, combatant: Combatant) -> None:
    if not combatant.is_hidden:
        return
    assign_number(combatant)
    fight, combatant.is_hidden = combatant.fight, False
    combatant.save(update_fields=["is_hidden"])
    squad_up = fight.combatants.filter(group=combatant.group, phase=Phase.UP)
    if combatant.phase == Phase.WAITING and squad_up.exists():
        set_phase(SceneContext(viewer, fight.scene), fight, combatant, Phase.UP)
    else:
        join_the_round(fight, combatant)


def reveal(viewer: Viewer, combatant: Combatant, step: int) -> None:
    with lock_and_reload(viewer, combatant) as viewer:
        require_gm(viewer)
        require_current_step(combatant, step)
        if combatant.is_hidden:
            _show_combatant(viewer, combatant)
            scene_context = SceneContext(viewer, combatant.fight.scene)
            report = RollReport(Message("Comes into view"))
            create_log_card(
                scene_context, report, voice=combatant.character_id, kind="fight"
            )
            advance_turn(scene_context.scene)
            publish_tracker_changed(scene_context)


def end_turn(viewer: Viewer, combatant: Combatant, step: int) -> None:
    """For the GM, it ends a whole squad's, or skips one whose turn is yet to come."""
    with lock_and_reload(viewer, combatant) as viewer:
        require_command_permission(viewer, combatant.character_id)
        require_current_step(combatant, step)
        require_current_turn(viewer, combatant)
        fight = combatant.fight
        scene_context = SceneContext(viewer, combatant.fight.scene)
        place = get_combatant_state(scene_context, combatant)
        if combatant.phase == Phase.WAITING and not place.fighter.is_down:
            # A skipped turn still ends a stun, and is when an effort is paid for.
            apply_turn_start(
                get_system_context(scene_context.scene, PerformedBy.SERVER), place
            )
        ending = [combatant]
        if viewer.is_gm and combatant.phase == Phase.UP:
            ending = list(
                fight.combatants.filter(group=combatant.group, phase=Phase.UP)
            )
        for each in ending:
            set_phase(scene_context, fight, each, Phase.DONE)
        advance_turn(scene_context.scene)


def leave_fight(viewer: Viewer, combatant: Combatant, step: int, how: Exit) -> None:
    with lock_and_reload(viewer, combatant) as viewer:
        require_command_permission(viewer, combatant.character_id)
        require_current_step(combatant, step)
        scene_context = SceneContext(viewer, combatant.fight.scene)
        voice = combatant.character_id
        require_speaker(scene_context, voice)
        if not (
            viewer.is_gm
            or get_combatant_state(scene_context, combatant).fighter.can_act
        ):
            raise PermissionDenied(_("This character cannot act."))
        title = Message("Flees") if how == Exit.FLED else Message("Surrenders")
        address = (
            AudienceRequest(AudienceKind.GM)
            if combatant.is_hidden
            else AudienceRequest()
        )
        card = create_log_card(
            scene_context, RollReport(title), voice=voice, address=address, kind="fight"
        )
        with record_effects(
            scene_context.scene, CardEffects(item=card), with_tracker=True
        ):
            combatant.exit = how
            combatant.save(update_fields=["exit"])
            set_phase(scene_context, combatant.fight, combatant, Phase.DONE)
            advance_turn(scene_context.scene)


def set_note(viewer: Viewer, combatant: Combatant, note: str) -> None:
    with lock_and_reload(viewer, combatant) as viewer:
        require_command_permission(viewer, combatant.character_id)
        combatant.note = note
        combatant.save(update_fields=["note"])
        publish_tracker_changed(
            SceneContext(viewer, combatant.fight.scene), is_hidden=combatant.is_hidden
        )


def leave_orders(
    viewer: Viewer, combatant: Combatant, text: str, typed: FormData
) -> None:
    """They stand until they are changed. With no text and no pick, there are none."""
    with lock_and_reload(viewer, combatant) as viewer:
        require_command_permission(viewer, combatant.character_id)
        scene_context = SceneContext(viewer, combatant.fight.scene)
        panel = build_action_panel(
            viewer, get_turn_order(scene_context), combatant, typed
        )
        if panel.key:
            # Refuses what is mistyped. Whether it can be done is known only on the day.
            panel.options
        combatant.orders, combatant.ordered_action = (
            text,
            dict(typed) if panel.key else {},
        )
        combatant.save(update_fields=["orders", "ordered_action"])
        events.publish_scene_changed(scene_context.scene, [combatant.character_id])


def edit_orders(viewer: Viewer, combatant: Combatant, text: str) -> None:
    with lock_and_reload(viewer, combatant) as viewer:
        require_command_permission(viewer, combatant.character_id)
        combatant.orders = text
        combatant.save(update_fields=["orders"])
        events.publish_scene_changed(combatant.fight.scene, [combatant.character_id])


def play_orders(viewer: Viewer, combatant: Combatant, step: int, nonce: str) -> None:
    with lock_and_reload(viewer, combatant) as viewer:
        require_gm(viewer)
        typed = combatant.ordered_action
        perform_combat_action(
            viewer, combatant, typed, step=step, ends_turn=True, nonce=nonce
        )
