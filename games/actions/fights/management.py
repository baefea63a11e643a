"""The GM's hand on a fight as a whole."""
from datetime import timedelta
from itertools import chain, groupby

from django.core.files import File
from django.utils import timezone

from characters.pictures import discard
from games.access.permissions import require_gm
from games.access.scene_context import SceneContext, get_system_context, require_speaker
from games.access.viewer import Viewer
from games.actions.dice.cards import create_log_card
from games.actions.fights.combatant_actions import require_current_step
from games.actions.fights.turns import advance_turn, apply_turn_start, set_phase
from games.actions.locking import lock_and_reload
from games.actions.pending_actions.lifecycle import resolve_pending_actions
from games.actions.storage import consume_storage
from games.models.fights import Combatant, Fight, Phase
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.roster import CampaignCharacter
from games.models.timeline import PerformedBy
from games.realtime.events import publish_tracker_changed
from games.selectors.fights.turn_order import get_combatant_state, get_turn_order
from rules.explanation import RollReport
from rules.text import Message


def reorder(viewer: Viewer, combatant: Combatant, step: int, *, up: bool) -> None:
    """A group moves as one. One in view passes the next in view, for all to see."""
    with lock_and_reload(viewer, combatant) as viewer:
        require_gm(viewer)
        require_current_step(combatant, step)
        order = combatant.fight.combatants.order_by("position")
        slots = [list(slot) for _group, slot in groupby(order, lambda each: each.group)]
        in_view = [
            i for i, slot in enumerate(slots) if not all(c.is_hidden for c in slot)
        ]
        index = next(i for i, slot in enumerate(slots) if combatant in slot)
        stops = in_view if index in in_view else list(range(len(slots)))
        stop = stops.index(index) + (-1 if up else 1)
        if not 0 <= stop < len(stops):
            return
        slots.insert(stops[stop], slots.pop(index))
        for position, each in enumerate(chain(*slots)):
            each.position = position
            each.step += each == combatant
        Combatant.objects.bulk_update(order, ["position", "step"])
        scene_context = SceneContext(viewer, combatant.fight.scene)
        publish_tracker_changed(scene_context, is_hidden=index not in in_view)


def assign_turn(viewer: Viewer, combatant: Combatant, step: int) -> None:
    """More actions, a turn out of order, or a way back for someone who left."""
    with lock_and_reload(viewer, combatant) as viewer:
        require_gm(viewer)
        require_current_step(combatant, step)
        scene_context = SceneContext(viewer, combatant.fight.scene)
        require_speaker(scene_context, combatant.character_id)
        place = get_combatant_state(scene_context, combatant)
        is_lost = False
        if combatant.phase == Phase.WAITING and not place.fighter.is_down:
            is_lost = not apply_turn_start(
                get_system_context(scene_context.scene, PerformedBy.SERVER), place
            )
        else:
            combatant.memory = place.fighter.reset_actions()
            combatant.save(update_fields=["memory"])
        Combatant.objects.filter(pk=combatant.pk).update(exit="")
        is_up = not (is_lost or combatant.is_hidden)
        set_phase(
            scene_context, combatant.fight, combatant, Phase.UP if is_up else Phase.DONE
        )
        advance_turn(scene_context.scene)


def update_fight(
    viewer: Viewer,
    fight: Fight,
    *,
    is_strict: bool,
    is_threatening: bool,
    turn_limit: timedelta | None,
    map: File | None = None,
    remove_map: bool = False,
) -> None:
    with lock_and_reload(viewer, fight) as viewer:
        require_gm(viewer)
        scene_context = SceneContext(viewer, fight.scene)
        is_new_limit = turn_limit != fight.turn_limit
        consume_storage(viewer, map)
        if map or remove_map:
            discard(fight.map)
            fight.map = map
        fight.is_strict, fight.is_threatening = is_strict, is_threatening
        fight.turn_limit = turn_limit
        fight.save()
        if is_new_limit:
            turns = fight.scene.pending_actions.filter(
                kind=PendingActionKind.TURN, character__in=scene_context.played
            )
            turns.update(due_at=turn_limit and timezone.now() + turn_limit)
        publish_tracker_changed(scene_context)


def end_fight(viewer: Viewer, fight: Fight) -> None:
    with lock_and_reload(viewer, fight) as viewer:
        require_gm(viewer)
        scene_context = SceneContext(viewer, fight.scene)
        server = get_system_context(fight.scene, PerformedBy.SERVER)
        # Nobody stays stunned for want of a next turn, or is let off an effort.
        for place in get_turn_order(scene_context):
            if not place.fighter.is_down:
                apply_turn_start(server, place)
        create_log_card(
            scene_context, RollReport(Message("The fight is over")), kind="fight"
        )
        extras = CampaignCharacter.objects.filter(
            character__combatants__fight=fight, is_extra=True
        )
        resolve_pending_actions(
            PendingAction.objects.filter(character__campaign_character__in=extras)
        )
        extras.update(is_retired=True)
        fight.scene.pending_actions.filter(kind=PendingActionKind.TURN).delete()
        discard(fight.map)
        fight.delete()
        publish_tracker_changed(scene_context)


def pass_late_turn(pending_action: PendingAction) -> None:
    scene_context = get_system_context(pending_action.scene, PerformedBy.DEADLINE)
    combatant = Combatant.objects.get(
        fight__scene=pending_action.scene, character=pending_action.character_id
    )
    report = RollReport(Message("The turn passes"))
    create_log_card(scene_context, report, voice=combatant.character_id, kind="fight")
    set_phase(scene_context, combatant.fight, combatant, Phase.DONE)
    advance_turn(pending_action.scene)
