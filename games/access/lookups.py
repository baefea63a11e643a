"""Fetch and authorise in one call. What is forbidden answers as what is missing."""
from typing import Any

from django.db.models import Model, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from characters.compiled_query import compile_query
from games.access.viewer import Viewer, Visitor, apply_preview, get_viewer
from games.access.visibility import (
    select_visible_campaign_characters,
    select_visible_combatants,
    select_visible_fights,
    select_visible_handouts,
    select_visible_items,
    select_visible_pictures,
    select_visible_scenes,
    select_visible_sheets,
)
from games.models.campaigns import Campaign
from games.models.dice import Roll
from games.models.fights import Combatant, Fight
from games.models.handouts import Handout
from games.models.members import Membership
from games.models.pictures import Picture
from games.models.posts import Post
from games.models.roll_requests import Call
from games.models.roster import CampaignCharacter
from games.models.scenes import Scene
from games.models.sheets import Challenge
from games.models.timeline import Item


def _get_first_or_404(rows: list[Any]) -> Any:
    if not rows:
        raise Http404
    return rows[0]


@compile_query
def _select_campaigns(**lookup: str) -> QuerySet[Campaign]:
    return Campaign.objects.filter(**lookup)


@compile_query
def _select_scenes(viewer: Viewer, *, pk: str) -> QuerySet[Scene]:
    return select_visible_scenes(viewer).select_related("fight").filter(pk=pk)


def fetch_campaign(campaign_id: str) -> Campaign:
    return _get_first_or_404(_select_campaigns(pk=campaign_id))


def _fetch_scene(viewer: Viewer, scene_id: str) -> Scene:
    scene = _get_first_or_404(_select_scenes(viewer, pk=scene_id))
    scene.campaign = viewer.campaign
    return scene


def fetch_visible_instance(viewer: Viewer, instance: Model) -> Model:
    """Return a current copy of `instance`, or raise Http404 if it is not visible."""
    queryset: QuerySet
    match instance:
        case Scene():
            return _fetch_scene(viewer, instance.pk)
        case Item():
            queryset = select_visible_items(viewer).select_related("scene", "audience")
        case Post() | Roll() | Call() | Challenge():
            item = select_visible_items(viewer).filter(pk=instance.pk)
            queryset = type(instance).objects.filter(item__in=item)
            queryset = queryset.select_related("item__scene", "item__audience")
        case CampaignCharacter():
            queryset = select_visible_campaign_characters(viewer).select_related(
                "character"
            )
        case Combatant():
            queryset = select_visible_combatants(viewer)
            queryset = queryset.select_related("fight__scene", "character")
        case Fight():
            queryset = select_visible_fights(viewer).select_related("scene")
        case Handout():
            queryset = select_visible_handouts(viewer)
        case Membership():
            queryset = viewer.campaign.memberships.filter_participants()
        case _:
            raise TypeError(f"No visibility rule for {type(instance).__name__}")
    return get_object_or_404(queryset, pk=instance.pk)


def _load_viewer(visitor: Visitor, **campaign_lookup: str) -> Viewer:
    viewer = get_viewer(
        _get_first_or_404(_select_campaigns(**campaign_lookup)), visitor
    )
    if not viewer.keys:
        raise Http404
    return viewer


def access_campaign(visitor: Visitor, campaign_id: str) -> Viewer:
    return _load_viewer(visitor, pk=campaign_id)


def access_story(visitor: Visitor, campaign_id: str) -> Viewer:
    viewer = access_campaign(visitor, campaign_id)
    if not viewer.reads_story:
        raise Http404
    return viewer


def access_archive(visitor: Visitor, campaign_id: str) -> Viewer:
    """The public's view, whoever asks."""
    campaign = apply_preview(fetch_campaign(campaign_id), visitor)
    if not campaign.is_public:
        raise Http404
    return Viewer(campaign)


def access_as_participant(visitor: Visitor, campaign_id: str) -> Viewer:
    viewer = access_campaign(visitor, campaign_id)
    if not viewer.is_participant:
        raise Http404
    return viewer


def access_member(visitor: Visitor, member_id: str) -> tuple[Viewer, Membership]:
    member = get_object_or_404(Membership.objects.filter_participants(), pk=member_id)
    return access_as_participant(visitor, member.campaign_id), member


def access_scene(visitor: Visitor, scene_id: str) -> tuple[Viewer, Scene]:
    viewer = _load_viewer(visitor, scenes=scene_id)
    return viewer, _fetch_scene(viewer, scene_id)


def access_campaign_character(
    visitor: Visitor, character_id: str
) -> tuple[Viewer, CampaignCharacter]:
    viewer = _load_viewer(visitor, campaign_characters=character_id)
    campaign_characters = select_visible_campaign_characters(viewer).select_related(
        "character", "player"
    )
    return viewer, get_object_or_404(campaign_characters, pk=character_id)


def access_sheet(
    visitor: Visitor, character_id: str
) -> tuple[Viewer, CampaignCharacter]:
    viewer = _load_viewer(visitor, campaign_characters=character_id)
    campaign_characters = select_visible_sheets(viewer).select_related(
        "character", "player"
    )
    return viewer, get_object_or_404(campaign_characters, pk=character_id)


@compile_query
def _select_combatants(viewer: Viewer, *, pk: str) -> QuerySet[Combatant]:
    combatants = select_visible_combatants(viewer).select_related(
        "fight__scene", "character"
    )
    return combatants.filter(pk=pk)


def access_combatant(visitor: Visitor, combatant_id: str) -> tuple[Viewer, Combatant]:
    viewer = _load_viewer(visitor, scenes__fight__combatants=combatant_id)
    return viewer, _get_first_or_404(_select_combatants(viewer, pk=combatant_id))


def access_fight(visitor: Visitor, scene_id: str) -> tuple[Viewer, Fight]:
    viewer = _load_viewer(visitor, scenes=scene_id)
    fights = select_visible_fights(viewer).select_related("scene")
    return viewer, get_object_or_404(fights, pk=scene_id)


def access_handout(visitor: Visitor, handout_id: str) -> tuple[Viewer, Handout]:
    viewer = _load_viewer(visitor, handouts=handout_id)
    return viewer, get_object_or_404(select_visible_handouts(viewer), pk=handout_id)


def access_picture(visitor: Visitor, picture_id: str) -> Picture:
    viewer = _load_viewer(visitor, memberships__pictures=picture_id)
    return get_object_or_404(select_visible_pictures(viewer), pk=picture_id)


def access_story_scene(visitor: Visitor, scene_id: str) -> tuple[Viewer, Scene]:
    viewer, scene = access_scene(visitor, scene_id)
    if not scene.is_story:
        raise Http404
    return viewer, scene


def access_item(visitor: Visitor, item_id: str) -> tuple[Viewer, Item]:
    viewer = _load_viewer(visitor, scenes__items=item_id)
    items = select_visible_items(viewer).select_related(
        "scene", "audience", "character"
    )
    return viewer, get_object_or_404(items, pk=item_id)


def access_post(visitor: Visitor, item_id: str) -> tuple[Viewer, Post]:
    viewer, item = access_item(visitor, item_id)
    if not hasattr(item, "post"):
        raise Http404
    return viewer, item.post


def access_call(visitor: Visitor, item_id: str) -> tuple[Viewer, Call]:
    viewer, item = access_item(visitor, item_id)
    if not hasattr(item, "call"):
        raise Http404
    return viewer, item.call


def access_roll(visitor: Visitor, item_id: str) -> tuple[Viewer, Roll]:
    viewer, item = access_item(visitor, item_id)
    if not hasattr(item, "roll"):
        raise Http404
    return viewer, item.roll
