"""Invalidates the pending secrets when a process starts.

The database may be a restored copy, whose pending secrets players have already seen
used. No check can tell a disk snapshot from the original, so every start assumes so.
"""
import json
from contextlib import suppress

from django.db.models import Exists, OuterRef, Subquery
from django.http import Http404

from games.actions.dice.log import resume_log
from games.actions.locking import lock_campaign
from games.core import dice_chain as chain
from games.models.campaigns import Campaign
from games.models.dice import Entry, PendingSecret
from games.models.members import Role


def rotate_secrets() -> None:
    """Resume each log, unless its last entry is already a resumption.

    Such an idle log only loses its secret, and `NextEntry` resumes it on demand. The
    others are resumed now, so that they commit to a secret before any nonce is known.
    """
    entries = Entry.objects.filter(campaign=OuterRef("pk")).order_by("-seq")
    # A campaign has no GM until its import has written the whole log.
    campaigns = Campaign.objects.filter(memberships__role=Role.GM).annotate(
        last_body=Subquery(entries.values("body")[:1]),
        has_secret=Exists(PendingSecret.objects.filter(campaign=OuterRef("pk"))),
    )
    rows = campaigns.values_list("pk", "last_body", "has_secret")
    for campaign_id, last_body, has_secret in rows:
        campaign = Campaign(pk=campaign_id)
        # Another process may delete the campaign meanwhile.
        with suppress(Http404):
            if json.loads(last_body)["kind"] != chain.RESUMED:
                resume_log(campaign)
            elif has_secret:
                with lock_campaign(campaign):
                    PendingSecret.objects.filter(campaign=campaign).delete()
