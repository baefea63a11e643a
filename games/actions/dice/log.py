"""Writes a campaign's chain. Everything here runs under the campaign's lock."""
import json
import secrets
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from characters.compiled_query import compile_query
from games.actions.locking import lock_campaign
from games.core import dice_chain as chain
from games.models.campaigns import Campaign
from games.models.dice import Entry, PendingSecret
from games.models.timeline import Item


def _generate_secret() -> str:
    return secrets.token_hex(32)


@compile_query
def _select_pending_secret(*, campaign_id: str) -> QuerySet:
    return PendingSecret.objects.filter(pk=campaign_id).values_list("secret", flat=True)


@compile_query
def _select_last_entry(*, campaign_id: str) -> QuerySet:
    entries = Entry.objects.filter(campaign=campaign_id)
    return entries.order_by("-seq").values_list("seq", "hash")[:1]


class NextEntry:
    """The entry about to be written, and the source of its dice."""

    def __init__(self, campaign: Campaign, nonce: str = "") -> None:
        self._campaign = campaign
        if not (pending := _select_pending_secret(campaign_id=campaign.pk)):
            # games/actions/dice/rotation.py discarded it while the log was idle.
            resume_log(campaign)
            pending = _select_pending_secret(campaign_id=campaign.pk)
        (self._secret,) = pending
        self._nonce = nonce or secrets.token_hex(16)
        self._nonce_by = "browser" if nonce else "server"
        self._dice: list[tuple[int, int]] = []

    def draw(self, sides: int) -> int:
        face = chain.compute_face(self._secret, self._nonce, len(self._dice), sides)
        self._dice.append((sides, face))
        return face

    def write(
        self,
        kind: str,
        item: Item | None = None,
        *,
        is_hidden: bool = False,
        **facts: Any,
    ) -> Entry:
        body = json.dumps(
            {
                "kind": kind,
                "time": timezone.now().isoformat(timespec="seconds"),
                **facts,
                "dice": self._dice,
                "secret": self._secret,
                "nonce": self._nonce,
                "nonce_by": self._nonce_by,
            },
            ensure_ascii=False,
        )
        heads = _select_last_entry(campaign_id=self._campaign.pk)
        last_seq, prev = heads[0] if heads else (-1, chain.GENESIS)
        seq, next_secret = last_seq + 1, _generate_secret()
        digest = chain.compute_digest(body)
        commit = chain.compute_commitment(next_secret)
        PendingSecret.objects.filter(pk=self._campaign.pk).update(secret=next_secret)
        return self._campaign.entries.create(
            seq=seq,
            prev=prev,
            digest=digest,
            commit=commit,
            hash=chain.compute_hash(seq, prev, digest, commit),
            body=body,
            item=item,
            is_hidden=is_hidden,
        )


def open_log(campaign: Campaign) -> None:
    PendingSecret.objects.create(campaign=campaign, secret=_generate_secret())
    NextEntry(campaign).write(chain.OPENED, campaign_id=campaign.pk)


def resume_log(campaign: Campaign) -> None:
    """Replace `campaign`'s pending secret, and record that in a `resumed` entry."""
    with lock_campaign(campaign):
        PendingSecret.objects.update_or_create(
            campaign=campaign, defaults={"secret": _generate_secret()}
        )
        NextEntry(campaign).write(chain.RESUMED)
