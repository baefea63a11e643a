from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError, call_command
from django.urls import reverse

from games.core.progress import Progress
from games.transfer.importing import import_campaign
from games.transfer.zips import OPERATOR_LIMITS
from hipernova_site.accounts.models import User
from hipernova_site.management.files import FileCommand


class Command(FileCommand):
    help = "Make a new, private campaign from an export, and print its path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--gm", required=True, metavar="NAME", help="its GM's account"
        )

    def work(self, file: Path, progress: Progress, **options: Any) -> str:
        call_command("migrate", verbosity=0)
        user = User.objects.filter_by_name(options["gm"]).first()
        if user is None:
            raise CommandError(f"There is no account called {options['gm']}.")
        campaign = import_campaign(file, user, progress, limits=OPERATOR_LIMITS)
        return reverse("campaign", args=[campaign.pk])
