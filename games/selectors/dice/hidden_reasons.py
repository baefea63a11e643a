"""Keeps a reason that the administrator has hidden off the pages.

The log cannot change, so its download still has the reason, and still verifies.
"""
import json
from typing import Any

from django.utils.translation import gettext as _

from games.models.campaigns import Campaign


def redact_reason(campaign: Campaign, seq: int, body: str) -> str:
    """Return entry `seq`'s `body`, with a null reason if that reason is hidden."""
    if not campaign.hidden_reasons:
        return body
    entry = json.loads(body)
    # The answer to a request or a challenge repeats the reason of the entry it names.
    hidden = [campaign.hidden_reasons.get(str(n)) for n in (seq, entry.get("entry"))]
    if entry.get("reason") and entry["reason"] in hidden:
        return json.dumps(entry | {"reason": None})
    return body


def parse_entry(body: str) -> dict[str, Any]:
    """Parse a redacted `body` for display in the current language."""
    entry = json.loads(body)
    if entry.get("reason", "") is None:
        entry["reason"] = _("(Hidden by the administrator)")
    return entry
