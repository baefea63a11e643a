"""Who is in a scene now: the voices that a viewer has, and whom they can address."""
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from characters.compiled_query import compile_query
from games.access.permissions import has_permission
from games.access.recruiting_permissions import require_undeclined_application
from games.access.viewer import GM_KEY, STORY_KEY, Viewer
from games.access.visibility import get_audience_keys
from games.models.campaigns import Status
from games.models.members import PLAYING_ROLES, Role
from games.models.roster import CampaignCharacter
from games.models.scenes import AudienceKind, Grant, Scene, SceneKind

RECAST = "recast"
_REQUESTABLE_KINDS = (
    AudienceKind.EVERYONE,
    AudienceKind.CHOSEN,
    AudienceKind.GM,
    AudienceKind.BLIND,
)


@dataclass(frozen=True)
class AudienceRequest:
    """Whom a speaker asks to reach."""

    kind: str = AudienceKind.EVERYONE
    recipients: frozenset[str] = frozenset()
    # The audience that "everyone" meant on the speaker's page.
    seen_id: str = ""


class Everyone(NamedTuple):
    audience_id: str
    kind: str
    keys: frozenset[str]


class _Actor(NamedTuple):
    id: str
    name: str
    player_id: str | None
    is_npc: bool
    shows_numbers: bool


@compile_query
def _select_current_grants(*, scene_id: str) -> QuerySet:
    grants = Grant.objects.filter(audience__scene=scene_id, audience__is_current=True)
    return grants.values_list("audience", "audience__kind", "key")


@compile_query
def _select_roster(*, campaign_id: str) -> QuerySet:
    return (
        CampaignCharacter.objects.filter(campaign=campaign_id, is_retired=False)
        .order_by("is_npc", "character__name", "pk")
        .values_list("pk", "character__name", "player", "is_npc", "shows_numbers")
    )


@dataclass(frozen=True)
class SceneContext:
    viewer: Viewer
    scene: Scene
    # Set when nobody has pressed anything, and the server acts in the GM's name.
    stand_in: str = ""

    @cached_property
    def everyone(self) -> Everyone:
        grants = _select_current_grants(scene_id=self.scene.pk)
        if not grants:
            # The scene was deleted after this request read it.
            raise Http404
        audience_ids, kinds, keys = zip(*grants)
        return Everyone(audience_ids[0], kinds[0], frozenset(keys))

    @property
    def is_restricted(self) -> bool:
        return self.scene.is_story and self.everyone.kind == AudienceKind.PRESENT

    @property
    def is_present(self) -> bool:
        return not self.viewer.keys.isdisjoint(self.everyone.keys)

    @cached_property
    def _actors(self) -> list[_Actor]:
        if self.scene.kind == SceneKind.APPLICATION or not self.is_present:
            return []
        rows = _select_roster(campaign_id=self.viewer.campaign.pk)
        return [
            actor
            for actor in map(_Actor._make, rows)
            if actor.is_npc or not self.is_restricted or actor.id in self.everyone.keys
        ]

    @cached_property
    def present(self) -> dict[str, str]:
        """The names of the players' characters here, by id."""
        return {actor.id: actor.name for actor in self._actors if not actor.is_npc}

    @cached_property
    def voices(self) -> dict[str, str]:
        """The names that the viewer can speak under here, by key."""
        viewer = self.viewer
        if not self.scene.is_story:
            return {viewer.member_id: _("Yourself")}
        narrator = {GM_KEY: _("Narrator")} if viewer.is_gm else {}
        return narrator | {
            actor.id: actor.name
            for actor in self._actors
            if actor.id in viewer.character_ids or viewer.is_gm
        }

    @cached_property
    def played(self) -> set[str]:
        """The characters here that have a player."""
        return {actor.id for actor in self._actors if actor.player_id}

    def is_anothers(self, voice: str) -> bool:
        return voice in self.played and voice not in self.viewer.character_ids

    def has_hidden_stats_for(self, character_id: str) -> bool:
        """Whether a character's numbers are the GM's secret."""
        return not any(
            actor.id == character_id and (actor.shows_numbers or not actor.is_npc)
            for actor in self._actors
        )

    def get_readers(self, audience_id: str) -> set[str]:
        """The played characters here that are in an audience."""
        if audience_id == self.everyone.audience_id:
            return self.played
        keys = get_audience_keys(audience_id)
        return self.played if STORY_KEY in keys else self.played & keys

    def build_private_address(self, character_id: str) -> AudienceRequest:
        """For a character's player and the GMs."""
        if character_id not in self.present:
            return AudienceRequest(AudienceKind.GM)
        return AudienceRequest(AudienceKind.CHOSEN, frozenset([character_id]))

    def require_no_new_readers(self, seen_id: str) -> None:
        if seen_id in ("", self.everyone.audience_id):
            return
        if not self.everyone.keys <= get_audience_keys(seen_id):
            names = ", ".join(self.present.values())
            raise ValidationError(
                _(
                    "The scene has new readers: %(readers)s. Send it again if they may "
                    "see it."
                ),
                code=RECAST,
                params={"readers": names if self.is_restricted else _("Everyone")},
            )

    @property
    def fingerprint(self) -> int:
        """Changes with what a page shows around the timeline."""
        scene, can = self.scene, has_permission(require_write_access, self)
        composer = can and (self.everyone.audience_id, self.voices, self.present)
        return crc32(repr((scene.title, scene.is_closed, composer)).encode())

    def get_requested_keys(
        self, voice: str, address: AudienceRequest
    ) -> frozenset[str]:
        if address.recipients and address.kind != AudienceKind.CHOSEN:
            raise ValidationError(
                _("You ticked recipients: pick “Chosen characters”, or untick them.")
            )
        if address.kind not in _REQUESTABLE_KINDS:
            raise ValidationError(_("Choose who reads it."))
        if address.kind == AudienceKind.EVERYONE:
            return self.everyone.keys
        if address.kind == AudienceKind.BLIND:
            return frozenset()
        if address.kind == AudienceKind.CHOSEN and not address.recipients:
            raise ValidationError(_("Tick at least one recipient."))
        if not address.recipients <= self.present.keys():
            raise ValidationError(_("One of the recipients is not in this scene now."))
        return address.recipients | {voice}

    def format_names(self, keys: frozenset[str]) -> str:
        named = self.viewer.campaign.campaign_characters.filter(
            pk__in=keys, is_npc=False
        )
        return ", ".join(sorted(named.values_list("character__name", flat=True)))


def get_system_context(scene: Scene, stand_in: str = "") -> SceneContext:
    """Return the primary GM's context, for actions that the server takes by itself."""
    campaign = scene.campaign
    gm = campaign.memberships.get(role=Role.GM)
    return SceneContext(Viewer(campaign, gm.pk, Role.GM), scene, stand_in)


def require_write_access(scene_context: SceneContext) -> None:
    viewer, scene = scene_context.viewer, scene_context.scene
    if not viewer.member_id or scene.is_story and viewer.role not in PLAYING_ROLES:
        raise PermissionDenied(_("Only the players and the GM write in the story."))
    if scene.is_closed:
        raise PermissionDenied(_("This thread is closed."))
    require_undeclined_application(viewer, scene)
    if scene.is_story and viewer.campaign.status == Status.FINISHED:
        raise PermissionDenied(_("This campaign has finished."))
    if not scene_context.is_present:
        raise PermissionDenied(_("None of your characters is in this scene now."))
    if not scene_context.voices:
        raise PermissionDenied(_("You need a character to write in the story."))


def require_speaker(scene_context: SceneContext, voice: str) -> None:
    require_write_access(scene_context)
    if voice not in scene_context.voices:
        raise PermissionDenied(_("You cannot speak as that character in this scene."))
