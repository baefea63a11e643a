from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from games.access.permissions import require_gm
from games.access.viewer import GM_KEY, Viewer, get_viewer
from games.access.visibility import select_listed_campaigns
from games.actions.locking import lock_and_reload, lock_campaign
from games.actions.members.membership import add_member, change_role
from games.actions.notifications.lifecycle import notify
from games.actions.posts.creating import create_post
from games.actions.roster.characters import add_character
from games.actions.scenes.lifecycle import add_scene
from games.models.campaigns import Campaign
from games.models.members import PLAYING_ROLES, Role
from games.models.notifications import NoticeKind
from games.models.recruiting import Answer, Application
from games.models.scenes import AudienceKind, Scene, SceneKind
from games.realtime import events


def _has_free_seat(campaign: Campaign) -> bool:
    players = campaign.memberships.filter_current().filter(role=Role.PLAYER)
    return players.count() < campaign.seats


def require_open_applications(campaign: Campaign, user: AbstractBaseUser) -> None:
    member = campaign.memberships.filter(user=user.pk).first()
    if member and member.was_removed:
        raise PermissionDenied(
            _("You were removed from this campaign. Ask the GM for a new link.")
        )
    if Application.objects.filter(member=member, answer=Answer.DECLINED).exists():
        raise PermissionDenied(_("The GM has declined your application."))
    if member and not member.left_at and member.role in PLAYING_ROLES:
        raise PermissionDenied(_("You are in this campaign already."))
    if not _has_free_seat(campaign):
        raise PermissionDenied(_("Every seat is taken."))


def apply(
    user: AbstractBaseUser,
    campaign: Campaign,
    *,
    character_name: str,
    concept: str,
    submission: str | None = None,
) -> Scene:
    """Someone who applies again goes on in their first thread."""
    with lock_campaign(campaign):
        get_object_or_404(select_listed_campaigns(), pk=campaign.pk)
        require_open_applications(campaign, user)
        if not get_viewer(campaign, user).member_id:
            add_member(campaign, user, Role.APPLICANT)
        viewer = get_viewer(campaign, user)
        application = Application.objects.filter(member=viewer.member_id).first()
        if application is None:
            thread = add_scene(
                campaign,
                SceneKind.APPLICATION,
                f"{user.get_username()}: {character_name}",
                audience=AudienceKind.EVERYONE,
                keys=[viewer.member_id],
            )
            application = Application(scene=thread, member_id=viewer.member_id)
        application.character_name, application.answer = character_name, Answer.PENDING
        application.save()
        thread = application.scene
        create_post(
            viewer, thread, voice=viewer.member_id, text=concept, submission=submission
        )
        notify(campaign, NoticeKind.APPLICATION, [GM_KEY], scene=thread)
        return thread


def require_answerable_application(viewer: Viewer, scene: Scene) -> None:
    require_gm(viewer)
    if not Application.objects.filter_answerable().filter(scene=scene).exists():
        raise PermissionDenied(_("This application needs no answer any more."))


def resolve_application(viewer: Viewer, scene: Scene, *, accept: bool) -> None:
    """Accepting seats the player with their character. The concept stays private."""
    with lock_and_reload(viewer, scene) as viewer:
        require_answerable_application(viewer, scene)
        if accept and not _has_free_seat(viewer.campaign):
            raise PermissionDenied(_("Every seat is taken. Add one in Settings first."))
        application = Application.objects.get(scene=scene)
        application.answer = Answer.ACCEPTED if accept else Answer.DECLINED
        application.save(update_fields=["answer"])
        events.publish_scene_changed(scene, [application.member_id])
        notify(
            viewer.campaign, NoticeKind.ANSWERED, [application.member_id], scene=scene
        )
        if accept:
            member = application.member
            change_role(viewer, member, role=Role.PLAYER)
            add_character(
                viewer.campaign, player_id=member.pk, name=application.character_name
            )
