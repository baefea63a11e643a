from pathlib import Path

from django.conf import settings
from django.db import models

from characters.ids import RandomIdModel
from games.models.campaigns import Campaign


class JobKind(models.TextChoices):
    BOOK = "book"
    EXPORT = "export"
    IMPORT = "import"


class State(models.TextChoices):
    UPLOADING = "uploading"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(RandomIdModel):
    """Work too long for a request. A process of its own does it."""

    kind = models.CharField(max_length=10, choices=JobKind.choices)
    state = models.CharField(max_length=10, choices=State.choices, db_index=True)
    # None for a reader with no account.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    campaign = models.ForeignKey(
        Campaign, models.SET_NULL, null=True, related_name="jobs"
    )
    language = models.CharField(max_length=5)
    options = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def directory(self) -> Path:
        return settings.JOBS_DIR / self.pk

    @property
    def file(self) -> Path:
        """What it makes or, for an import, what it reads."""
        return self.directory / "file"

    @property
    def progress_file(self) -> Path:
        """Not a column: an export reads from one snapshot, and so cannot write."""
        return self.directory / "progress"

    @property
    def percent(self) -> int:
        try:
            return int(self.progress_file.read_text())
        except (OSError, ValueError):
            return 0
