from typing import Any

from django.core.management import BaseCommand, call_command

from games.actions.dice.rotation import rotate_secrets


class Command(BaseCommand):
    help = "Replace every dice log's pending secret, as starting a server does."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        rotate_secrets()
        self.stdout.write("Every dice log continues with a new secret.")
