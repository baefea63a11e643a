"""Who may see what. Every page, frame, count and download reads through here."""
from typing import Any, Collection

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.db.models.expressions import Combinable

from characters.compiled_query import compile_query
from games.access.viewer import (
    OPENED_KEY,
    PUBLIC_KEYS,
    TABLE_KEY,
    Viewer,
    Visitor,
    get_previewed_id,
)
from games.models.campaigns import Campaign, Status
from games.models.dice import Entry
from games.models.fights import Combatant, Fight
from games.models.handouts import Handout, HandoutGrant
from games.models.notifications import Notice
from games.models.pending_actions import IS_ACTIVE, PendingAction
from games.models.pictures import Picture
from games.models.posts import Deleter, Part, Post, Revision
from games.models.roster import CampaignCharacter
from games.models.scenes import AudienceKind, Grant, Scene
from games.models.sheets import Note
from games.models.timeline import Item


def _select_grants(keys: Collection[str]) -> QuerySet[Grant]:
    grants = Grant.objects.filter(key__in=keys)
    if TABLE_KEY in keys:
        return grants
    return grants.filter(audience__scene__is_excluded_from_archive=False)


def _build_grant_condition(keys: Collection[str], audience: str = "audience") -> Exists:
    """The one rule: the row's audience grants one of the keys."""
    return Exists(_select_grants(keys).filter(audience=OuterRef(audience)))


def select_visible_items(viewer: Viewer) -> QuerySet[Item]:
    return Item.objects.filter(
        _build_grant_condition(viewer.keys), scene__campaign=viewer.campaign
    )


def build_opened_condition() -> Exists:
    """For a query of items: whether the GM has opened it to all the story's readers."""
    return Exists(Grant.objects.filter(audience=OuterRef("audience"), key=OPENED_KEY))


def select_visible_revisions(viewer: Viewer, post: Any) -> QuerySet[Revision]:
    """The earlier versions that the viewer sees of a post, or of an OuterRef to one."""
    # Opening a secret opens it as it stands, and not its drafts.
    return Revision.objects.filter(
        _build_grant_condition(viewer.keys - {OPENED_KEY}), post=post
    )


def select_visible_changes(viewer: Viewer, post: Any) -> QuerySet[Revision]:
    """Of those, the ones that read differently to the viewer from the next."""
    return select_visible_revisions(viewer, post).filter(
        _build_grant_condition(viewer.keys, "changed_for")
    )


def _select_parts(keys: Collection[str]) -> QuerySet[Part]:
    return Part.objects.filter(
        _build_grant_condition(keys, "post__item__audience"),
        Q(audience=None) | Q(_build_grant_condition(keys)),
        Q(revision=None)
        | Q(_build_grant_condition({*keys} - {OPENED_KEY}, "revision__audience")),
    )


def select_visible_parts(viewer: Viewer) -> QuerySet[Part]:
    return _select_parts(viewer.keys).filter(
        post__item__scene__campaign=viewer.campaign
    )


def select_public_parts() -> QuerySet[Part]:
    return _select_parts(PUBLIC_KEYS).filter(
        post__item__scene__campaign__is_public=True
    )


def select_visible_pictures(viewer: Viewer) -> QuerySet[Picture]:
    shown = select_visible_parts(viewer).filter(pictures=OuterRef("pk"))
    return Picture.objects.filter(Q(uploader=viewer.member_id) | Q(Exists(shown)))


def _select_scenes(keys: Collection[str]) -> QuerySet[Scene]:
    grants = _select_grants(keys).filter(audience__scene=OuterRef("pk"))
    scenes = Scene.objects.filter(Exists(grants))
    if TABLE_KEY in keys:
        return scenes
    # The title of a scene that is yet to be played is for the table alone.
    return scenes.filter(
        Exists(Item.objects.filter(_build_grant_condition(keys), scene=OuterRef("pk")))
    )


def select_visible_scenes(viewer: Viewer) -> QuerySet[Scene]:
    """Scenes that ever had the viewer in an audience: leaving keeps what was seen."""
    return _select_scenes(viewer.keys).filter(campaign=viewer.campaign)


def select_visible_campaign_characters(viewer: Viewer) -> QuerySet[CampaignCharacter]:
    """The players' characters, and the NPCs that have spoken before the viewer."""
    campaign_characters = CampaignCharacter.objects.filter(campaign=viewer.campaign)
    if viewer.is_gm:
        return campaign_characters
    if not viewer.reads_story:
        return campaign_characters.none()
    lines = Item.objects.filter(
        _build_grant_condition(viewer.keys), character=OuterRef("pk")
    )
    return campaign_characters.filter(Q(is_npc=False) | Q(Exists(lines)))


def select_visible_sheets(viewer: Viewer) -> QuerySet[CampaignCharacter]:
    """The characters whose sheet, history and approval the viewer reads and writes."""
    campaign_characters = CampaignCharacter.objects.filter(campaign=viewer.campaign)
    return (
        campaign_characters
        if viewer.is_gm
        else campaign_characters.filter(pk__in=viewer.character_ids)
    )


def select_visible_notes(viewer: Viewer) -> QuerySet[Note]:
    """No GM holds a player's own key, so no GM reads their notes."""
    return Note.objects.filter(
        character__campaign_character__campaign=viewer.campaign, key__in=viewer.keys
    )


def build_hidden_stats_expression(viewer: Viewer) -> Combinable:
    """For a query of items: the body of a card's hidden entry, if it is open."""
    body = F("roll__hidden_entry__body")
    return body if viewer.is_gm else Case(When(roll__shows_hidden=True, then=body))


def select_visible_pending_actions(viewer: Viewer) -> QuerySet[PendingAction]:
    """What the game waits for: from anyone for a GM, and from a player for them."""
    pending_actions = PendingAction.objects.filter(
        IS_ACTIVE, scene__campaign=viewer.campaign
    )
    return (
        pending_actions
        if viewer.is_gm
        else pending_actions.filter(character__in=viewer.character_ids)
    )


def select_visible_fights(viewer: Viewer) -> QuerySet[Fight]:
    """For the table, those of the scenes whose present the viewer reads."""
    if not viewer.is_participant:
        return Fight.objects.none()
    grants = _select_grants(viewer.keys).filter(
        audience__scene=OuterRef("pk"), audience__is_current=True
    )
    return Fight.objects.filter(Exists(grants), scene__campaign=viewer.campaign)


def select_visible_combatants(viewer: Viewer) -> QuerySet[Combatant]:
    combatants = Combatant.objects.filter(fight__in=select_visible_fights(viewer))
    return combatants if viewer.is_gm else combatants.filter(is_hidden=False)


def select_visible_handouts(viewer: Viewer) -> QuerySet[Handout]:
    handouts = Handout.objects.filter(campaign=viewer.campaign)
    grants = HandoutGrant.objects.filter(handout=OuterRef("pk"), key__in=viewer.keys)
    return handouts if viewer.is_gm else handouts.filter(Exists(grants))


def select_visible_notices(viewer: Viewer) -> QuerySet[Notice]:
    """The viewer's notices whose subject they can still see."""
    item = select_visible_items(viewer).filter(
        pk=OuterRef("item"), post__restores_to=None
    )
    return Notice.objects.filter(
        Q(item=None) | Q(Exists(item)),
        Q(Exists(select_visible_scenes(viewer).filter(pk=OuterRef("scene"))))
        | Q(Exists(select_visible_sheets(viewer).filter(pk=OuterRef("character"))))
        | Q(Exists(select_visible_handouts(viewer).filter(pk=OuterRef("handout")))),
        member=viewer.member_id,
    )


def select_visible_entries(viewer: Viewer) -> QuerySet:
    """Every link of the chain, with `open_body` empty where the entry is sealed."""
    is_open = Q(item=None) | Q(_build_grant_condition(viewer.keys, "item__audience"))
    if not viewer.is_gm:
        is_open &= Q(is_hidden=False) | Q(item__roll__shows_hidden=True)
    return (
        Entry.objects.filter(campaign=viewer.campaign)
        .annotate(open_body=Case(When(is_open, then="body")))
        .defer("body")
    )


def select_authored_entries(viewer: Viewer, member_id: str) -> QuerySet[Entry]:
    """A member's entries that `viewer` sees, and the rolls that the member saw.

    So a roll stays theirs after they leave, unless it was blind.
    """
    entries = select_visible_entries(viewer).filter(item__author=member_id)
    for_speaker = Grant.objects.filter(
        audience=OuterRef("item__audience"), key=OuterRef("item__voice")
    )
    for_scene = Q(
        item__audience__kind__in=(AudienceKind.EVERYONE, AudienceKind.PRESENT)
    )
    was_seen = Q(for_scene | Q(Exists(for_speaker)), item__roll__entry=F("pk"))
    return entries.filter(Q(open_body__isnull=False) | was_seen)


def select_public_campaigns() -> QuerySet[Campaign]:
    return Campaign.objects.filter(is_public=True)


def select_public_scenes() -> QuerySet[Scene]:
    return _select_scenes(PUBLIC_KEYS).filter(campaign__is_public=True)


def select_listed_campaigns(visitor: Visitor | None = None) -> QuerySet[Campaign]:
    """The recruiting board. A listing shows a campaign's pitch and none of its play."""
    return Campaign.objects.filter(
        Q(is_public=True) | Q(is_listed=True) | Q(pk=get_previewed_id(visitor)),
        status=Status.RECRUITING,
    )


def select_moderated_posts(selected_ids: Collection[str] = ()) -> QuerySet[Post]:
    """Public posts, and deleted ones that are taken down or in `selected_ids`."""
    taken_down = Q(
        _build_grant_condition(PUBLIC_KEYS, "restores_to"),
        Q(deleted_by=Deleter.ADMINISTRATOR) | Q(pk__in=selected_ids),
    )
    return Post.objects.filter(
        Q(_build_grant_condition(PUBLIC_KEYS, "item__audience")) | taken_down,
        item__scene__campaign__is_public=True,
    )


@compile_query
def _select_keys(*, audience_id: str) -> QuerySet:
    return Grant.objects.filter(audience=audience_id).values_list("key", flat=True)


def get_audience_keys(audience_id: str) -> frozenset[str]:
    return frozenset(_select_keys(audience_id=audience_id))
