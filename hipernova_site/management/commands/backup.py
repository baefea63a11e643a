from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection

from games.core.progress import Progress
from hipernova_site.backup.saving import save_backup
from hipernova_site.management.files import FileCommand, check_is_new


class Command(FileCommand):
    help = "Copy the whole site into one file. The server can go on running."

    def work(self, file: Path, progress: Progress, **options: Any) -> str:
        check_is_new(file)
        if "games_campaign" not in connection.introspection.table_names():
            raise ValidationError(
                "There is no site here. Check HIPERNOVA_DATA and DATABASE_URL."
            )
        save_backup(file, progress)
        return f"Saved {file}, and verified it. It holds every secret: keep it private."
