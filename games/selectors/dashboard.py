"""What a campaign is waiting for, in the same few queries for any size of table."""
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Iterable

from django.db.models import Min, QuerySet

from characters.compiled_query import compile_query
from characters.models import Verdict
from games.access.viewer import STORY_KEY, Viewer
from games.access.visibility import (
    select_visible_pending_actions,
    select_visible_scenes,
    select_visible_sheets,
)
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.recruiting import Application
from games.models.roster import CampaignCharacter
from games.models.rulings import StandingSuccess
from games.models.scenes import Grant, Scene, SceneKind
from games.selectors.fights.tracker import Line, Tracker, list_trackers
from games.selectors.pending_actions import select_recent_reminders
from games.selectors.sheets.loading import load_sheets
from games.selectors.timeline.rows import TimelineRow, load_item_rows
from rules.text import DisplayText

# The oldest come first. Settling them brings on the rest.
MAX_CARDS = 30


@dataclass(frozen=True)
class Standing:
    """A character at a glance."""

    campaign_character: CampaignCharacter
    states: list[DisplayText]
    numbers: list[DisplayText]


@dataclass(frozen=True)
class Unanswered:
    scene_id: str
    title: str
    count: int
    first_id: str
    last: TimelineRow


def get_standings(
    viewer: Viewer, campaign_characters: QuerySet[CampaignCharacter]
) -> dict[str, Standing]:
    found = campaign_characters.select_related("character__review", "player").order_by(
        "is_retired", "character__name"
    )
    sheets = load_sheets(
        viewer, [campaign_character.pk for campaign_character in found]
    )
    return {
        campaign_character.pk: Standing(
            campaign_character,
            sheets[campaign_character.pk].character.list_states(),
            sheets[campaign_character.pk].character.list_stats(),
        )
        for campaign_character in found
    }


def _list_unanswered(
    viewer: Viewer, pending_actions: list[PendingAction]
) -> list[Unanswered]:
    by_scene = defaultdict(list)
    for pending_action in pending_actions:
        by_scene[pending_action.scene].append(pending_action)
    rows = _load_rows(
        viewer, (pending_actions[-1] for pending_actions in by_scene.values())
    )
    return [
        Unanswered(
            scene.pk,
            scene.title,
            len(pending_actions),
            str(pending_actions[0].item_id),
            rows[pending_actions[-1].item_id],
        )
        for scene, pending_actions in by_scene.items()
    ]


def _load_rows(
    viewer: Viewer, pending_actions: Iterable[PendingAction]
) -> dict[Any, TimelineRow]:
    return {
        row.id: row
        for row in load_item_rows(
            viewer, *(pending_action.item_id for pending_action in pending_actions)
        )
    }


def _list_cards(
    viewer: Viewer, pending_actions: list[PendingAction]
) -> list[tuple[PendingAction, TimelineRow]]:
    one_for_each = list(
        {
            pending_action.item_id: pending_action for pending_action in pending_actions
        }.values()
    )[:MAX_CARDS]
    rows = _load_rows(viewer, one_for_each)
    return [
        (pending_action, rows[pending_action.item_id])
        for pending_action in one_for_each
    ]


@compile_query
def _open_scenes(viewer: Viewer) -> QuerySet[Scene]:
    scenes = select_visible_scenes(viewer).filter(kind=SceneKind.STORY, is_closed=False)
    return scenes.select_related("fight").order_by("position")


@compile_query
def _select_current_grants(*, scene_ids: list[str]) -> QuerySet:
    grants = Grant.objects.filter(
        audience__scene__in=scene_ids, audience__is_current=True
    )
    return grants.values_list("audience__scene", "key")


def _list_scenes(viewer: Viewer, party: dict[str, Standing]) -> list[tuple[Scene, Any]]:
    """Each open scene, with its characters' names, or None if it is for everyone."""
    scenes = _open_scenes(viewer)
    keys = defaultdict(set)
    for scene_id, key in _select_current_grants(
        scene_ids=[scene.pk for scene in scenes]
    ):
        keys[scene_id].add(key)
    return [
        (
            scene,
            None
            if STORY_KEY in keys[scene.pk]
            else [
                party[k].campaign_character.character.name
                for k in party
                if k in keys[scene.pk]
            ],
        )
        for scene in scenes
    ]


def _list_npcs_up(tracker: Tracker, party: dict[str, Standing]) -> list[Line]:
    return [
        each for each in tracker.lines if each.is_up and each.character_id not in party
    ]


def build_dashboard(viewer: Viewer) -> dict[str, Any]:
    campaign, pending_actions = viewer.campaign, select_visible_pending_actions(viewer)
    party = get_standings(
        viewer, select_visible_sheets(viewer).filter(is_npc=False, is_retired=False)
    )
    posts, for_gm, called = [], [], []
    for pending_action in (
        pending_actions.exclude(kind=PendingActionKind.POST, character__isnull=False)
        .exclude(kind=PendingActionKind.TURN)
        .select_related("scene")
        .order_by("since")
    ):
        if pending_action.kind == PendingActionKind.POST:
            posts.append(pending_action)
        elif pending_action.character_id in party:
            called.append(pending_action)
        else:
            # A ruling, a hint, or an NPC's answer to a challenge.
            for_gm.append(pending_action)
    fights = list_trackers(viewer)
    owed = (
        pending_actions.filter(kind=PendingActionKind.POST, character__in=party)
        .values("character", "scene", "scene__title")
        .annotate(first=Min("since"), due=Min("due_at"))
        .order_by("first")
    )
    return {
        "party": party,
        "unanswered": _list_unanswered(viewer, posts),
        "for_gm": _list_cards(viewer, for_gm),
        "called": _list_cards(viewer, called),
        "owed": owed,
        "nudged": set(
            select_recent_reminders(viewer).values_list("scene", "character")
        ),
        "applications": Application.objects.filter_waiting()
        .filter(member__campaign=campaign)
        .select_related("scene"),
        "to_approve": [
            each.campaign_character
            for each in party.values()
            if hasattr(each.campaign_character.character, "review")
            and each.campaign_character.character.review.verdict == Verdict.SUBMITTED
        ],
        "scenes": _list_scenes(viewer, party),
        "trackers": fights,
        "npc_turns": [
            (tracker.fight, lines)
            for tracker in fights
            if (lines := _list_npcs_up(tracker, party))
        ],
        "successes": StandingSuccess.objects.filter(
            scene__campaign=campaign
        ).select_related("scene", "character"),
    }
