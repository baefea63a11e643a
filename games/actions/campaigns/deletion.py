"""A deleted campaign is hidden at once, and its rows go later in short transactions.

On SQLite, one transaction for a long campaign would stop every other writer.
"""
import shutil
import time
from contextlib import suppress
from typing import Any, Callable

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from characters.models import Character, SheetVersion
from characters.pictures import discard
from games.actions.locking import lock_campaign
from games.actions.notifications.badges import update_badges_on_exit
from games.models.campaigns import Campaign
from games.models.dice import Entry, Roll
from games.models.members import Role
from games.models.notifications import Notice
from games.models.pictures import Picture
from games.models.scenes import Audience
from games.models.timeline import Item
from games.realtime import events

BATCH_SIZE = 100
# A writer that waits for SQLite's lock looks again at least every 100 ms.
BATCH_PAUSE_SECONDS = 0.11


def delete_campaign(campaign: Campaign) -> None:
    """With no members, no invitations and no listing, nothing leads to it."""
    with lock_campaign(campaign):
        now = timezone.now()
        Campaign.objects.filter(pk=campaign.pk).update(
            is_deleted=True, is_public=False, is_listed=False, paused_at=now
        )
        # The dice log of a campaign with no GM is neither resumed nor verified.
        with update_badges_on_exit(Notice.objects.filter(member__campaign=campaign)):
            campaign.memberships.update(user=None, left_at=now, role=Role.SPECTATOR)
        campaign.invitations.all().delete()
        events.publish_access_changed(campaign)


def _delete_items(items: QuerySet[Item]) -> None:
    # Deleting an item does not cascade to the log.
    Roll.objects.filter(item__in=items).delete()
    Entry.objects.filter(item__in=items).delete()
    items.delete()


def _delete_characters(characters: QuerySet[Character]) -> None:
    for character in characters:
        discard(character.portrait)
    characters.delete()


def _purge_campaign(campaign: Campaign) -> None:
    """Delete the tables that grow with play. The small ones follow by cascade."""
    steps: list[tuple[QuerySet, Callable[[Any], object]]] = [
        (Item.objects.filter(scene__campaign=campaign), _delete_items),
        (campaign.entries.all(), QuerySet.delete),
        (Audience.objects.filter(scene__campaign=campaign), QuerySet.delete),
        (Notice.objects.filter(member__campaign=campaign), QuerySet.delete),
        (Picture.objects.filter(uploader__campaign=campaign), QuerySet.delete),
        (
            SheetVersion.objects.filter(
                character__campaign_character__campaign=campaign
            ),
            QuerySet.delete,
        ),
        (campaign.scenes.all(), QuerySet.delete),
        (
            Character.objects.filter(campaign_character__campaign=campaign),
            _delete_characters,
        ),
    ]
    for rows, delete_rows in steps:
        while ids := list(rows.values_list("pk", flat=True)[:BATCH_SIZE]):
            with lock_campaign(campaign):
                delete_rows(rows.model.objects.filter(pk__in=ids))
            if len(ids) == BATCH_SIZE:
                time.sleep(BATCH_PAUSE_SECONDS)
    shutil.rmtree(default_storage.path(campaign.directory), ignore_errors=True)
    with lock_campaign(campaign):
        campaign.delete()


def purge_deleted_campaigns() -> None:
    for campaign in Campaign.objects.filter(is_deleted=True):
        # Another process may finish it first.
        with suppress(Http404):
            _purge_campaign(campaign)


def delete_campaign_now(campaign: Campaign) -> None:
    """For a command or a job, which can wait: the campaign is gone when it returns."""
    delete_campaign(campaign)
    with suppress(Http404):
        _purge_campaign(campaign)
