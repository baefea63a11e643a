import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from characters.ids import ID_LENGTH
from games.core.progress import Progress
from games.models.campaigns import Campaign
from games.transfer.exporting import export_campaign
from hipernova_site.management.files import FileCommand, check_is_new


class Command(FileCommand):
    help = "Write one campaign into a file that another server can import."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "campaign", metavar="CAMPAIGN", help="its id, or its address"
        )
        super().add_arguments(parser)

    def work(self, file: Path, progress: Progress, **options: Any) -> str:
        ids = re.findall(rf"\b[a-z2-7]{{{ID_LENGTH}}}\b", options["campaign"])
        campaign = Campaign.objects.filter(pk__in=ids, is_deleted=False).first()
        if campaign is None:
            raise CommandError(f"There is no campaign at {options['campaign']}.")
        check_is_new(file)
        export_campaign(campaign, file, progress)
        return f"Saved {file}."
