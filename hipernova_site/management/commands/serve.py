from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from hipernova_site import background
from hipernova_site.accounts.actions import get_administrator_invitation
from hipernova_site.startup import prepare


class Command(BaseCommand):
    help = "Bring the database up to date, and serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--no-jobs",
            action="store_true",
            help="leave deadlines, mail and books to `hipernova worker`",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        # Importing Daphne installs its event loop, which no other command wants.
        from daphne.endpoints import build_endpoint_description_strings

        from hipernova_site.asgi import application
        from hipernova_site.server.runner import BoundedServer

        if options["no_jobs"] and not settings.REDIS_URL:
            raise CommandError("--no-jobs needs REDIS_URL, and a worker.")
        prepare()
        lines = [f"Hipernova is at {settings.SITE_URL}/ (data: {settings.DATA_DIR})"]
        if invitation := get_administrator_invitation():
            lines.append(f"Create the administrator (one use): {invitation.link}")

        def handle_listening() -> None:
            if not options["no_jobs"]:
                background.start()
            self.stdout.write("\n".join(lines))
            self.stdout.flush()

        (endpoint,) = build_endpoint_description_strings(settings.BIND, settings.PORT)
        server = BoundedServer(application, endpoint, handle_listening)
        server.run()
        if server.failure:
            raise CommandError(f"{server.failure} Check PORT and HIPERNOVA_BIND.")
