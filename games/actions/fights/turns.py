"""Whose turn it is, and what time does. Call under the campaign's lock."""
from itertools import takewhile

from django.db.models import F
from django.utils import timezone

from characters.models import Cause
from games.access.scene_context import AudienceRequest, SceneContext, get_system_context
from games.actions.dice.cards import create_log_card
from games.actions.notifications.lifecycle import notify
from games.actions.roll_requests.death_saves import handle_damage
from games.actions.sheets.versions import change_sheet
from games.models.fights import Combatant, Fight, Phase
from games.models.notifications import NoticeKind
from games.models.pending_actions import PendingActionKind
from games.models.scenes import AudienceKind, Scene
from games.models.timeline import PerformedBy
from games.realtime.events import publish_tracker_changed
from games.selectors.fights.turn_order import CombatantState, get_turn_order


def set_phase(
    scene_context: SceneContext, fight: Fight, combatant: Combatant, phase: Phase
) -> None:
    combatant.phase = phase
    Combatant.objects.filter(pk=combatant.pk).update(phase=phase, step=F("step") + 1)
    key, pending_actions = combatant.character_id, scene_context.scene.pending_actions
    pending_actions.filter(kind=PendingActionKind.TURN, character=key).delete()
    if phase == Phase.UP:
        limit = fight.turn_limit if key in scene_context.played else None
        due_at = timezone.now() + limit if limit else None
        pending_actions.create(
            kind=PendingActionKind.TURN, character_id=key, due_at=due_at
        )
        notify(
            scene_context.viewer.campaign,
            NoticeKind.TURN,
            [key],
            scene=scene_context.scene,
        )
    publish_tracker_changed(scene_context, is_hidden=combatant.is_hidden)


def apply_turn_start(scene_context: SceneContext, place: CombatantState) -> bool:
    """Begin a combatant's turn. False if it is lost."""
    combatant, start = place.combatant, place.fighter.start_turn()
    Combatant.objects.filter(pk=combatant.pk).update(memory=start.memory)
    after = change_sheet(scene_context.viewer, place.sheet, start.changes, Cause.TIME)
    address = (
        AudienceRequest(AudienceKind.GM) if combatant.is_hidden else AudienceRequest()
    )
    if start.report:
        create_log_card(scene_context, start.report, address=address, kind="fight")
    handle_damage(scene_context.scene, place.sheet, after, address)
    return not start.is_lost


def _find_next_to_act(
    fight: Fight, waiting: list[CombatantState]
) -> list[CombatantState]:
    first = waiting[0].combatant

    def is_in_first_group(place: CombatantState) -> bool:
        if fight.is_strict:
            return place.combatant.group == first.group
        return place.combatant.is_ally == first.is_ally

    return list(takewhile(is_in_first_group, waiting))


def _start_round(
    scene_context: SceneContext, fight: Fight, places: list[CombatantState]
) -> None:
    fight.round += 1
    fight.save(update_fields=["round"])
    fight.combatants.update(phase=Phase.WAITING)
    for place in places:
        if place.combatant.is_hidden and not place.fighter.is_down:
            apply_turn_start(scene_context, place)


def advance_turn(scene: Scene) -> None:
    """Give the turn to someone who can act, unless someone has it or nobody can."""
    fight = Fight.objects.filter(scene=scene).first()
    if fight is None:
        return
    scene_context = get_system_context(scene, PerformedBy.SERVER)
    while True:
        places = get_turn_order(scene_context)
        for place in places:
            can_act = place.is_in_play and place.fighter.can_act
            if place.combatant.phase == Phase.UP and not can_act:
                set_phase(scene_context, fight, place.combatant, Phase.DONE)
        standing = [p for p in places if p.is_in_play and not p.fighter.is_down]
        phases = [place.combatant.phase for place in standing]
        if not standing or Phase.UP in phases:
            return
        if Phase.WAITING not in phases:
            _start_round(scene_context, fight, places)
            continue
        waiting = [p for p in standing if p.combatant.phase == Phase.WAITING]
        for place in _find_next_to_act(fight, waiting):
            phase = Phase.UP if apply_turn_start(scene_context, place) else Phase.DONE
            set_phase(scene_context, fight, place.combatant, phase)


def join_the_round(fight: Fight, combatant: Combatant) -> None:
    """Whoever comes in above those who are acting has missed this round."""
    up = fight.combatants.filter(phase=Phase.UP).order_by("position").first()
    if up and combatant.position < up.position:
        combatant.phase = Phase.DONE
        combatant.save(update_fields=["phase"])
