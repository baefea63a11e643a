from pathlib import Path
from typing import Any

from games.core.progress import Progress
from hipernova_site.backup.restoring import restore_backup
from hipernova_site.management.files import FileCommand


class Command(FileCommand):
    help = "Bring a backup back, into an empty site whose server is stopped."

    def work(self, file: Path, progress: Progress, **options: Any) -> str:
        restore_backup(file, progress)
        return "Restored. Everyone must log in again."
