import json
from collections import deque
from contextlib import closing

from django.apps.registry import Apps
from django.core.exceptions import ValidationError

from games.core.dice_verifier import BadEntry, verify
from games.models.members import Role


def verify_dice_logs(apps: Apps) -> None:
    """Raise ValidationError unless every log in the database verifies.

    `apps` holds the models as the database's migrations define them.
    """
    entries = apps.get_model("games.Entry").objects.order_by("seq")
    rows = entries.values("seq", "prev", "digest", "commit", "hash", "body")
    # A campaign has no GM until its import has written the whole log.
    gms = apps.get_model("games.Membership").objects.filter(role=Role.GM)
    for campaign_id in gms.values_list("campaign", flat=True):
        try:
            with closing(rows.filter(campaign=campaign_id).iterator()) as log:
                deque(verify(map(json.dumps, log)), maxlen=0)
        except BadEntry as error:
            raise ValidationError(
                f"The dice log of campaign {campaign_id} does not verify: {error}"
            ) from None
