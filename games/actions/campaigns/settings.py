from datetime import datetime
from typing import Any, Sequence

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import SheetVersion
from games.access.permissions import require_gm
from games.access.viewer import Viewer, get_viewer
from games.actions.campaigns.tags import get_tag_names, set_tags
from games.actions.dice.log import open_log
from games.actions.locking import lock_and_reload, lock_campaign
from games.actions.members.membership import add_member
from games.actions.pending_actions.lifecycle import postpone_pending_actions
from games.actions.scenes.lifecycle import create_thread
from games.actions.storage import consume_storage
from games.core.idempotency import derive_id
from games.models.campaigns import Campaign, Status
from games.models.members import Role
from games.realtime import events
from games.selectors.sheets.house_rules import get_default_house_rules


@transaction.atomic
def create_campaign(
    user: AbstractBaseUser,
    *,
    tags: Sequence[str] = (),
    idempotency_key: str | None = None,
    **details: Any,
) -> Viewer:
    house_rules = get_default_house_rules(Campaign(**details).system)
    campaign, is_new = Campaign.objects.get_or_create(
        pk=derive_id(idempotency_key), defaults=details | {"house_rules": house_rules}
    )
    if not is_new:
        return get_viewer(campaign, user)
    set_tags(campaign, tags)
    viewer = Viewer(campaign, add_member(campaign, user, Role.GM).pk, Role.GM)
    consume_storage(viewer, campaign.pitch)
    open_log(campaign)
    create_thread(viewer, title=_("Table talk"))
    create_thread(viewer, title=_("Rules questions"))
    return viewer


def update_campaign(
    viewer: Viewer, *, tags: Sequence[str] | None = None, **details: Any
) -> None:
    with lock_and_reload(viewer) as viewer:
        require_gm(viewer)
        campaign = viewer.campaign
        if campaign.is_publishing_blocked and (
            details.get("is_public") or details.get("is_listed")
        ):
            raise PermissionDenied(
                _("The administrator has barred this campaign from the public pages.")
            )
        if details.get("system", campaign.system) != campaign.system:
            if SheetVersion.objects.filter(
                character__campaign_character__campaign=campaign
            ).exists():
                raise PermissionDenied(
                    _("The rule system cannot change once there are sheets.")
                )
            details["house_rules"] = get_default_house_rules(details["system"])
        details["paused_at"] = _pause(campaign, details.get("status"))
        Campaign.objects.filter(pk=campaign.pk).update(**details)
        campaign.refresh_from_db()
        set_tags(campaign, get_tag_names(campaign) if tags is None else tags)
        events.publish_access_changed(campaign)


def _pause(campaign: Campaign, status: str | None) -> datetime | None:
    """Deadlines stand still while nobody is playing."""
    if (status or campaign.status) in (Status.PAUSED, Status.FINISHED):
        return campaign.paused_at or timezone.now()
    if campaign.paused_at:
        postpone_pending_actions(campaign, timezone.now() - campaign.paused_at)
    return None


def block_publishing(campaign: Campaign) -> None:
    """The administrator's moderation: the table plays on, out of public view."""
    with lock_campaign(campaign):
        campaign.is_publishing_blocked, campaign.is_public, campaign.is_listed = (
            True,
            False,
            False,
        )
        campaign.save(update_fields=["is_publishing_blocked", "is_public", "is_listed"])
        events.publish_access_changed(campaign)


def allow_publishing(campaign: Campaign) -> None:
    with lock_campaign(campaign):
        campaign.is_publishing_blocked = False
        campaign.save(update_fields=["is_publishing_blocked"])
