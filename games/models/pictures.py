from django.db import models
from django.utils import timezone

from characters.ids import RandomIdModel
from games.models.members import Membership


class Picture(RandomIdModel):
    """An upload for a post. Whoever reads a part that shows it may fetch it."""

    uploader = models.ForeignKey(Membership, models.CASCADE, related_name="pictures")
    file = models.FileField()
    created_at = models.DateTimeField(default=timezone.now)
