"""What the commands that write or read an archive share."""
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.utils import translation

from games.core.progress import Progress


class FileCommand(BaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def work(self, file: Path, progress: Progress, **options: Any) -> str:
        raise NotImplementedError

    def _show(self, percent: int) -> None:
        if self.stdout.isatty():
            self.stdout.write(f"{percent}%", ending="\r")
        elif percent and percent % 10 == 0:
            self.stdout.write(f"{percent}%")
        self.stdout.flush()

    def handle(self, *args: Any, **options: Any) -> str:
        with translation.override("en"):
            try:
                return self.work(progress=Progress(self._show), **options)
            except ValidationError as error:
                cause = " ".join(error.messages)
            except OSError as error:
                cause = error.strerror
        raise CommandError(f"{options['file']}: {cause}")


def check_is_new(file: Path) -> None:
    if file.exists():
        raise ValidationError("It exists already. Name another file.")
