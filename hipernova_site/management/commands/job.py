import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from games.tasks.runner import run_job


class Command(BaseCommand):
    help = "Make one book, export or import. The server runs this by itself."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id")

    def handle(self, *args: Any, **options: Any) -> None:
        # Pages come first.
        os.nice(10)
        run_job(options["id"])
