"""Imports the dice log, byte for byte, and the cards that show its entries."""
import json
from typing import Iterable, Iterator

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.ids import random_id
from games.core import dice_chain as chain
from games.core.dice_verifier import BadEntry, verify
from games.models.campaigns import Campaign
from games.models.dice import Entry, Roll
from games.transfer import format, zips
from games.transfer.batches import iter_batches
from games.transfer.import_timeline import Card
from games.transfer.import_validation import validate_entry
from games.transfer.record import Record

_LINKS = ("seq", "prev", "digest", "commit", "hash", "body")


class Log:
    """Making one verifies the archive's log, and writes nothing."""

    def __init__(self, reader: zips.Reader) -> None:
        self._reader = reader
        self.length = self._verify()
        # A new id for each entry's card, known first: a post names cards after it.
        self.card_ids: dict[int, str] = {}
        self._hidden: set[int] = set()
        for count, (place, values, _size) in enumerate(reader.lines(format.ITEMS)):
            if count == reader.limits.item_count:
                raise zips.build_size_error()
            if "post" not in (item := Record(values, place)).values:
                self._claim(item.get_object("card"))

    def _iter_lines(self) -> Iterator[str]:
        lines = self._reader.iter_raw_lines(format.LOG)
        texts = (line.decode("utf-8-sig", errors="replace") for line in lines)
        return (text for text in texts if text.strip())

    def _verify(self) -> int:
        try:
            for entry in verify(self._iter_lines()):
                validate_entry(Record(entry.body, f"{format.LOG}:{entry.seq + 1}"))
        except BadEntry as error:
            message = _("Do not trust this log. Entry {seq}: {fault}.")
            fault = _(error.fault.value)
            raise ValidationError(message.format(seq=error.seq, fault=fault)) from None
        return entry.seq + 1

    def _claim(self, card: Record) -> None:
        card_id, seqs = random_id(), card.get("entries", list)
        card.require(seqs, "entries")
        if card.values.get("hidden_entry") is not None:
            seqs = [*seqs, card.get("hidden_entry", int)]
            self._hidden.add(seqs[-1])
        for seq in seqs:
            is_in_log = type(seq) is int and 0 < seq < self.length
            card.require(is_in_log and seq not in self.card_ids, "entries")
            self.card_ids[seq] = card_id

    def _build_entry(self, campaign: Campaign, line: str) -> Entry:
        values = json.loads(line)
        seq, kind = values["seq"], json.loads(values["body"])["kind"]
        # An entry with no card is open to all, which only these two kinds may be.
        if (seq in self.card_ids) == (kind in (chain.OPENED, chain.RESUMED)):
            raise zips.build_malformed_error(f"{format.LOG}:{seq + 1}")
        return Entry(
            campaign=campaign,
            item_id=self.card_ids.get(seq),
            is_hidden=seq in self._hidden,
            **{name: values[name] for name in _LINKS},
        )

    def save(self, campaign: Campaign, cards: Iterable[Card]) -> None:
        for lines in iter_batches(self._iter_lines(), weigh=len):
            Entry.objects.bulk_create(
                self._build_entry(campaign, line) for line in lines
            )
        ids: dict[int | None, int] = dict(campaign.entries.values_list("seq", "pk"))
        for batch in iter_batches(cards):
            for roll, seq, hidden_seq in batch:
                roll.entry_id, roll.hidden_entry_id = ids[seq], ids.get(hidden_seq)
            Roll.objects.bulk_create(card.roll for card in batch)
