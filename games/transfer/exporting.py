"""A campaign as one zip. Things go by their place in it, never by this server's ids."""
from pathlib import Path

from games.access.viewer import Viewer
from games.core.progress import Progress
from games.models.campaigns import Campaign
from games.models.members import Role
from games.selectors.dice.download import log_chunks
from games.selectors.snapshot import open_snapshot
from games.transfer import format, zips
from games.transfer.export_outline import CampaignExporter
from games.transfer.export_timeline import serialize_timeline


def export_campaign(campaign: Campaign, path: Path, progress: Progress) -> None:
    with open_snapshot(), zips.open_writer(path) as writer:
        campaign.refresh_from_db()
        outline = CampaignExporter(campaign, writer)
        writer.json(zips.MANIFEST, {"format": format.FORMAT, "version": format.VERSION})
        writer.json(format.CAMPAIGN, outline.record())
        writer.lines(format.SHEETS, outline.sheets())
        writer.lines(format.ITEMS, serialize_timeline(outline, progress))
        writer.text(format.LOG, log_chunks(Viewer(campaign, role=Role.GM)))
