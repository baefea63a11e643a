"""A new campaign from an export: all of it, or nothing."""
from pathlib import Path
from typing import Callable

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction

from games.access.viewer import Viewer
from games.actions.campaigns.deletion import delete_campaign_now
from games.actions.dice.log import resume_log
from games.actions.members.membership import add_member
from games.actions.storage import add_stored_bytes, require_quota
from games.core.progress import Progress
from games.models.campaigns import Campaign
from games.models.members import Role
from games.transfer import format, zips
from games.transfer.batches import iter_batches
from games.transfer.import_log import Log
from games.transfer.import_outline import CampaignImporter, build_campaign
from games.transfer.import_timeline import Timeline
from games.transfer.import_validation import validate_imported_data
from games.transfer.record import Record


def _load(outline: CampaignImporter, log: Log, progress: Progress) -> None:
    reader, campaign = outline.reader, outline.campaign
    # The last tenth is for the log.
    progress.total = reader.sizes[format.ITEMS] * 11 // 10
    outline.load()
    timeline = Timeline(outline, log.card_ids)
    for batch in iter_batches(reader.lines(format.ITEMS), weigh=lambda line: line[2]):
        for place, values, size in batch:
            timeline.add(Record(values, place))
            progress.add(size)
        timeline.flush()
    log.save(campaign, timeline.cards)
    validate_imported_data(Viewer(campaign, role=Role.GM))


def import_campaign(
    path: Path,
    user: AbstractBaseUser,
    progress: Progress,
    on_start: Callable[[Campaign], object] = lambda campaign: None,
    limits: zips.Limits = zips.UPLOAD_LIMITS,
) -> Campaign:
    """Raises ValidationError. `on_start` learns what to delete if the process dies."""
    with zips.open_reader(path, format.FORMAT, format.VERSION, limits) as (
        reader,
        _manifest,
    ):
        size = sum(reader.sizes.values())
        if limits == zips.UPLOAD_LIMITS:
            require_quota(size, user=user.pk)
        record = Record(reader.json(format.CAMPAIGN), format.CAMPAIGN)
        log = Log(reader)
        with transaction.atomic():
            campaign = build_campaign(record, imported_entries=log.length)
            on_start(campaign)
        try:
            _load(CampaignImporter(reader, campaign, record), log, progress)
            with transaction.atomic():
                resume_log(campaign)
                add_stored_bytes(add_member(campaign, user, Role.GM).pk, size)
        except BaseException:
            delete_campaign_now(campaign)
            raise
    return campaign
