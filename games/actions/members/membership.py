from datetime import datetime
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import PermissionDenied
from django.db.models import Max, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from games.access.member_permissions import (
    require_assignable_role,
    require_leave_permission,
    require_manageable_member,
)
from games.access.permissions import require_gm, require_primary_gm
from games.access.viewer import Viewer, get_viewer
from games.actions.locking import lock_and_reload, lock_campaign
from games.actions.notifications.badges import update_badges_on_exit
from games.actions.roster.players import assign_player
from games.core.clock import get_time_after
from games.core.idempotency import derive_id
from games.models.campaigns import Campaign
from games.models.members import PLAYING_ROLES, Invitation, Membership, Role
from games.models.recruiting import Answer, Application
from games.models.roster import CampaignCharacter
from games.realtime import events


def add_member(campaign: Campaign, user: AbstractBaseUser, role: str) -> Membership:
    """Someone who returns gets their old membership, and with it their old posts."""
    member, _created = campaign.memberships.update_or_create(
        user=user,
        defaults={
            "name": user.get_username(),
            "role": role,
            "joined_at": timezone.now(),
            "left_at": None,
            "was_removed": False,
        },
    )
    events.publish_access_changed(campaign)
    return member


def _get_invitation_time(campaign: Campaign) -> datetime:
    """A removed member may use only a link that is later than their `left_at`."""
    return get_time_after(campaign.memberships.aggregate(last=Max("left_at"))["last"])


def invite(
    viewer: Viewer, *, role: str, idempotency_key: str | None = None
) -> Invitation:
    with lock_and_reload(viewer) as viewer:
        require_gm(viewer)
        invitation, _is_new = viewer.campaign.invitations.get_or_create(
            pk=derive_id(idempotency_key),
            defaults={
                "role": role,
                "created_at": _get_invitation_time(viewer.campaign),
            },
        )
        return invitation


def invite_to_claim(
    viewer: Viewer, campaign_character: CampaignCharacter
) -> Invitation:
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_gm(viewer)
        if (
            not select_unclaimed_characters(viewer.campaign)
            .filter(pk=campaign_character.pk)
            .exists()
        ):
            raise PermissionDenied(_("This character has a player already."))
        invitations = viewer.campaign.invitations
        earlier = (
            invitations.filter_valid().filter(character=campaign_character.pk).first()
        )
        return earlier or invitations.create(
            role=Role.PLAYER,
            character=campaign_character.character,
            created_at=_get_invitation_time(viewer.campaign),
        )


def select_unclaimed_characters(campaign: Campaign) -> QuerySet[CampaignCharacter]:
    campaign_characters = campaign.campaign_characters.filter(
        is_npc=False, is_retired=False
    )
    return campaign_characters.exclude(player__in=campaign.memberships.filter_current())


def _claim(invitation: Invitation, viewer: Viewer) -> None:
    Invitation.objects.filter(pk=invitation.pk).delete()
    campaign_character = (
        select_unclaimed_characters(viewer.campaign)
        .filter(pk=invitation.character_id)
        .first()
    )
    if viewer.role not in PLAYING_ROLES:
        raise PermissionDenied(_("Only players and GMs can have characters."))
    if campaign_character is None:
        raise PermissionDenied(_("This character has a player already."))
    assign_player(campaign_character, viewer.member_id)
    events.publish_access_changed(viewer.campaign)


def choose_naming(viewer: Viewer, *, is_named: bool) -> None:
    with lock_and_reload(viewer) as viewer:
        Membership.objects.filter(pk=viewer.member_id).update(is_named=is_named)


def revoke_invitation(viewer: Viewer, invitation_id: str) -> None:
    with lock_and_reload(viewer) as viewer:
        require_gm(viewer)
        viewer.campaign.invitations.filter(pk=invitation_id).delete()


def accept_invitation(user: AbstractBaseUser, invitation: Invitation) -> Viewer:
    with lock_campaign(invitation.campaign):
        campaign = invitation.campaign
        # It may have been revoked while this request waited for the lock.
        get_object_or_404(Invitation, pk=invitation.pk)
        if campaign.memberships.filter(
            user=user.pk, was_removed=True, left_at__gt=invitation.created_at
        ).exists():
            raise PermissionDenied(
                _("You were removed from this campaign. Ask the GM for a new link.")
            )
        # A link never changes the role of someone at the table: the GM does.
        if not get_viewer(campaign, user).is_participant:
            # Nor does leaving and coming back by an old link undo the GM's choice.
            sat_out = campaign.memberships.filter(
                user=user.pk, role=Role.SPECTATOR, left_at__gt=invitation.created_at
            )
            member = add_member(
                campaign, user, Role.SPECTATOR if sat_out else invitation.role
            )
            if member.role == Role.PLAYER:
                _close_application(member, Answer.ACCEPTED)
        if invitation.character_id:
            _claim(invitation, get_viewer(campaign, user))
        return get_viewer(campaign, user)


def change_role(viewer: Viewer, member: Membership, *, role: str) -> None:
    with lock_and_reload(viewer, member) as viewer:
        require_manageable_member(viewer, member)
        require_assignable_role(viewer, role)
        _set_role(member, role)


def remove_member(viewer: Viewer, member: Membership) -> None:
    with lock_and_reload(viewer, member) as viewer:
        require_manageable_member(viewer, member)
        deactivate_member(member, was_removed=True)


def leave(viewer: Viewer) -> None:
    with lock_and_reload(viewer) as viewer:
        require_leave_permission(viewer)
        deactivate_member(
            Membership.objects.get(pk=viewer.member_id), was_removed=False
        )


def declare_absence(viewer: Viewer, **absence: Any) -> None:
    with lock_and_reload(viewer) as viewer:
        Membership.objects.filter(pk=viewer.member_id).update(**absence)
        events.publish_dashboard_changed(viewer.campaign)


def offer_gm_role(viewer: Viewer, successor: Membership) -> None:
    with lock_and_reload(viewer, successor) as viewer:
        require_primary_gm(viewer)
        transfer_gm_role(successor, by_administrator=False)


def transfer_gm_role(successor: Membership, *, by_administrator: bool) -> None:
    """A GM who hands the seat over stays as co-GM; one who vanished, as a player."""
    with lock_campaign(successor.campaign):
        campaign = successor.campaign
        successor = get_object_or_404(
            campaign.memberships.filter_participants(), pk=successor.pk
        )
        former = campaign.memberships.get(role=Role.GM)
        if former != successor:
            _set_role(former, Role.PLAYER if by_administrator else Role.CO_GM)
            _set_role(successor, Role.GM)
            campaign.gm_transfers.create(
                former=former, successor=successor, by_administrator=by_administrator
            )


def _set_role(member: Membership, role: str) -> None:
    member.role = role
    with update_badges_on_exit(member.notices.all()):
        member.save(update_fields=["role"])
    if role not in PLAYING_ROLES:
        _release_characters(member)
    events.publish_access_changed(member.campaign)


def deactivate_member(member: Membership, *, was_removed: bool) -> None:
    invited_at = member.campaign.invitations.aggregate(last=Max("created_at"))["last"]
    member.left_at, member.was_removed = get_time_after(invited_at), was_removed
    with update_badges_on_exit(member.notices.all()):
        member.save(update_fields=["left_at", "was_removed"])
    _close_application(member, Answer.WITHDRAWN)
    _release_characters(member)
    events.publish_access_changed(member.campaign)


def _release_characters(member: Membership) -> None:
    for campaign_character in member.campaign_characters.all():
        assign_player(campaign_character, None)


def _close_application(member: Membership, answer: Answer) -> None:
    Application.objects.filter(member=member, answer=Answer.PENDING).update(
        answer=answer
    )
