"""Somebody looking at a campaign, reduced to what decides what they see and do."""
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Collection, Iterable, Mapping

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from characters.compiled_query import compile_query
from games.models.campaigns import Campaign
from games.models.members import GM_ROLES, TABLE_ROLES, Membership

Visitor = AbstractBaseUser | AnonymousUser

# Keys that a whole group holds. A member also holds their own id and their characters'.
STORY_KEY = "story"
TABLE_KEY = "table"
GM_KEY = "gm"
# For the story's readers, to the secrets that the GM has opened since.
OPENED_KEY = "opened"
PUBLIC_KEYS = frozenset({STORY_KEY, OPENED_KEY})
GROUP_KEYS = PUBLIC_KEYS | {TABLE_KEY, GM_KEY}


class PreviewVisitor(AnonymousUser):
    """A GM who browses as the public would if `campaign_id` were published."""

    def __init__(self, campaign_id: str) -> None:
        self.campaign_id = campaign_id


def get_previewed_id(visitor: Visitor | None) -> str | None:
    return visitor.campaign_id if isinstance(visitor, PreviewVisitor) else None


def apply_preview(campaign: Campaign, visitor: Visitor) -> Campaign:
    """Return `campaign` or, if `visitor` previews it, a public copy of it."""
    if campaign.pk == get_previewed_id(visitor):
        campaign = copy(campaign)
        campaign.is_public = True
    return campaign


@dataclass(frozen=True)
class Viewer:
    campaign: Campaign
    member_id: str = ""
    role: str = ""
    character_ids: frozenset[str] = frozenset()
    # The public, as if the campaign were public already.
    is_preview: bool = False
    keys: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        held = {
            STORY_KEY: self.reads_story,
            OPENED_KEY: self.reads_story,
            TABLE_KEY: self.is_participant,
            GM_KEY: self.is_gm,
            self.member_id: bool(self.member_id),
        }
        keys = self.character_ids.union(key for key in held if held[key])
        # A field, so that viewers who see different things are never equal.
        object.__setattr__(self, "keys", keys)

    @property
    def is_gm(self) -> bool:
        return self.role in GM_ROLES

    @property
    def is_participant(self) -> bool:
        return self.role in TABLE_ROLES

    @property
    def reads_story(self) -> bool:
        return self.is_participant or self.campaign.is_public or self.is_preview


@compile_query
def _select_memberships(**lookup: Any) -> QuerySet:
    members = Membership.objects.filter_current().filter(**lookup)
    return members.values_list("user", "campaign", "pk", "role", "campaign_characters")


def _build_viewers(
    rows: Iterable[Any], campaigns: Mapping[str, Campaign]
) -> list[tuple[int, Viewer]]:
    """Each with its user's id."""
    found: dict[str, tuple[int, Viewer]] = {}
    for user_id, campaign_id, member_id, role, character_id in rows:
        known = found[member_id][1].character_ids if member_id in found else frozenset()
        characters = known | ({character_id} - {None})
        viewer = Viewer(campaigns[campaign_id], member_id, role, characters)
        found[member_id] = user_id, viewer
    return list(found.values())


def get_member_viewers(campaign: Campaign) -> dict[int, Viewer]:
    return dict(
        _build_viewers(
            _select_memberships(campaign=campaign.pk), {campaign.pk: campaign}
        )
    )


def get_viewers_by_user(
    campaign: Campaign, user_ids: Collection[int]
) -> dict[int, Viewer]:
    """Each user's view of the campaign, member or not."""
    public = dict.fromkeys(user_ids, Viewer(campaign))
    return public | get_member_viewers(campaign) if user_ids else public


def get_viewers_for_user(user_id: int, campaigns: Iterable[Campaign]) -> list[Viewer]:
    """A user's view of each of these campaigns that they are in."""
    by_id = {campaign.pk: campaign for campaign in campaigns}
    rows = (row for row in _select_memberships(user=user_id) if row[1] in by_id)
    return [viewer for _user_id, viewer in _build_viewers(rows, by_id)]


def _get_viewer(campaign: Campaign, **membership_lookup: Any) -> Viewer:
    rows = _select_memberships(campaign=campaign.pk, **membership_lookup)
    viewers = _build_viewers(rows, {campaign.pk: campaign})
    return viewers[0][1] if viewers else Viewer(campaign)


def get_viewer(campaign: Campaign, visitor: Visitor) -> Viewer:
    if visitor.pk:
        return _get_viewer(campaign, user=visitor.pk)
    return Viewer(apply_preview(campaign, visitor))


def reload_viewer(viewer: Viewer) -> Viewer:
    """Read `viewer`'s role and characters again. An ex-member becomes the public."""
    return _get_viewer(viewer.campaign, pk=viewer.member_id)
