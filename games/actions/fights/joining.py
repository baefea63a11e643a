"""Bringing characters into a fight, with one roll of initiative for them all."""
from dataclasses import dataclass, replace
from typing import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.ids import random_id
from games.access.permissions import require_gm
from games.access.scene_context import AudienceRequest, SceneContext, require_speaker
from games.access.viewer import GM_KEY, Viewer
from games.actions.dice.cards import record_report
from games.actions.fights.copies import create_copies
from games.actions.fights.turns import advance_turn, join_the_round
from games.actions.locking import lock_and_reload
from games.actions.timeline import add_item, find_duplicate_item
from games.models.fights import Combatant, Fight
from games.models.scenes import AudienceKind, Scene
from games.realtime.events import publish_tracker_changed
from games.selectors.fights.turn_order import CombatantState
from games.selectors.sheets.loading import load_sheet
from rules.dice.roller import DiceSource
from rules.explanation import RollReport
from rules.initiative import roll_initiative
from rules.text import Message, RuleError

MAX_COMBATANTS = 60


@dataclass(frozen=True)
class Squad:
    """A character or, with a count above one, that many copies of an NPC."""

    character_id: str
    count: int = 1
    hidden: int = 0
    acts_as_one: bool = False
    is_ally: bool = False


def _create_combatants(
    scene_context: SceneContext, fight: Fight, squad: Squad
) -> list[CombatantState]:
    viewer = scene_context.viewer
    require_speaker(scene_context, squad.character_id)
    campaign_character = viewer.campaign.campaign_characters.get(pk=squad.character_id)
    is_here = fight.combatants.filter(character=campaign_character.pk).exists()
    if not campaign_character.is_npc and is_here:
        raise ValidationError(_("One of them is in the fight already."))
    campaign_characters, seen = [campaign_character], squad.count - squad.hidden
    if campaign_character.is_npc:
        campaign_characters = create_copies(
            viewer, fight, campaign_character, seen=seen, hidden=squad.hidden
        )
    group = random_id()
    return [
        CombatantState(
            Combatant(
                fight=fight,
                character=each.character,
                is_ally=squad.is_ally,
                is_hidden=index >= seen,
                group=group if squad.acts_as_one else random_id(),
            ),
            load_sheet(viewer, each.pk),
        )
        for index, each in enumerate(campaign_characters)
    ]


def _check_can_roll(place: CombatantState) -> None:
    try:
        place.fighter.build_entrant()
    except RuleError as refusal:
        name = place.fighter.name
        raise RuleError(
            Message("{name}: {what}", name=name, what=refusal.reason)
        ) from None


def _roll(
    scene_context: SceneContext,
    places: list[CombatantState],
    ranks: dict[str, tuple[int, int]],
    address: AudienceRequest,
    nonce: str,
    submission: str | None,
) -> None:
    """Add each group that has not rolled to `ranks`, in the order that they act."""
    leaders: dict[str, CombatantState] = {}
    for place in places:
        if place.combatant.group not in ranks:
            leaders.setdefault(place.combatant.group, place)
    entrants = [place.fighter.build_entrant() for place in leaders.values()]
    # On record before any attack is judged against them.
    numbers = tuple(
        Message("{name}: {what}", name=place.fighter.name, what=number)
        for place in places
        if place.fighter.has_hidden_stats
        for number in place.sheet.character.list_stats()
    )
    groups, rule = list(leaders), places[0].fighter.initiative_rule
    ranks |= dict.fromkeys(groups, (0, 0))

    def play(draw: DiceSource) -> RollReport:
        order, report = roll_initiative(entrants, draw, rule)
        for index in order:
            del ranks[groups[index]]
            ranks[groups[index]] = report.steps[index].total, entrants[index].tiebreak
        return replace(report, hidden_notes=numbers)

    item = add_item(scene_context, voice=GM_KEY, address=address, submission=submission)
    record_report(item, play, kind="initiative", nonce=nonce)


def _insert_in_turn_order(
    fight: Fight, places: list[CombatantState], ranks: dict[str, tuple[int, int]]
) -> None:
    order = list(fight.combatants.order_by("position"))
    groups = list(ranks)
    newcomers = [place.combatant for place in places]
    for new in sorted(newcomers, key=lambda each: groups.index(each.group)):
        new.initiative, new.tiebreak = rank = ranks[new.group]
        slower = (
            index
            for index, other in enumerate(order)
            if (other.initiative, other.tiebreak) < rank
            and (new.is_hidden or not other.is_hidden)
        )
        order.insert(next(slower, len(order)), new)
    for position, combatant in enumerate(order):
        combatant.position = position
        combatant.save()
    for new in newcomers:
        join_the_round(fight, new)


def add_combatants(
    viewer: Viewer,
    scene: Scene,
    squads: Sequence[Squad],
    *,
    nonce: str = "",
    submission: str | None = None,
) -> None:
    """Start the scene's fight, or reinforce it."""
    with lock_and_reload(viewer, scene) as viewer:
        require_gm(viewer)
        if find_duplicate_item(viewer, submission):
            return
        fight, is_new = Fight.objects.get_or_create(scene=scene)
        total = sum(squad.count for squad in squads)
        if not total:
            raise ValidationError(_("Add at least one combatant."))
        if total + fight.combatants.count() > MAX_COMBATANTS:
            message = _("A fight takes at most %(limit)d combatants.")
            raise ValidationError(message, params={"limit": MAX_COMBATANTS})
        if is_new and total == sum(squad.hidden for squad in squads):
            raise ValidationError(
                _("Add someone who is in view: an empty tracker would give them away.")
            )
        scene_context = SceneContext(viewer, scene)
        places = [
            place
            for squad in squads
            for place in _create_combatants(scene_context, fight, squad)
        ]
        seen = [place for place in places if not place.combatant.is_hidden]
        unseen = [place for place in places if place.combatant.is_hidden]
        for place in places:
            _check_can_roll(place)
        ranks: dict[str, tuple[int, int]] = {}
        if seen:
            _roll(scene_context, seen, ranks, AudienceRequest(), nonce, submission)
        if unseen:
            address = AudienceRequest(AudienceKind.GM)
            # A nonce proves something only for the first entry after it is sent.
            press = ("", None) if seen else (nonce, submission)
            _roll(scene_context, unseen, ranks, address, *press)
        _insert_in_turn_order(fight, places, ranks)
        advance_turn(scene)
        publish_tracker_changed(scene_context, is_hidden=not seen)
