"""Checks a downloaded log with nothing but the file. static/js/chain.js is its twin."""
import json
import re
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Iterable, Iterator

from games.core import dice_chain as chain
from rules.text import translatable

_HASH = re.compile("[0-9a-f]{64}")
_HEX = re.compile("([0-9a-fA-F]{2})+")
_LARGEST_SAFE_IN_JAVASCRIPT = 2**53 - 1


class Fault(Enum):
    EMPTY = translatable("the log is empty")
    MALFORMED = translatable("it is not a well-formed entry")
    SEQUENCE = translatable("it is missing, or out of order")
    LINK = translatable("it does not follow from the entry before")
    HASH = translatable("its hash does not match")
    DIGEST = translatable("its content was changed")
    OPENING = translatable("a log has one opening entry, first and unsealed")
    DICE_IN_OPENING = translatable("an opening or a resumption cannot carry dice")
    SECRET = translatable("its secret is not the one that was committed to")
    FACE = translatable("a die does not follow from the secret and the nonce")
    CUT = translatable("it was in the log before, and is gone")
    REWRITTEN = translatable("it is not what it was before: history was rewritten")


class BadEntry(Exception):
    def __init__(self, seq: int, fault: Fault) -> None:
        super().__init__(f"entry {seq}: {fault.value}")
        self.seq = seq
        self.fault = fault


@dataclass(frozen=True)
class Checked:
    seq: int
    hash: str
    body: dict[str, Any] | None


@dataclass
class Receipt:
    """What a reader keeps of a log, to notice later that its past has changed."""

    hashes: list[str] = field(default_factory=list)
    sealed: set[int] = field(default_factory=set)

    def add(self, entry: Checked) -> None:
        self.hashes.append(entry.hash)
        if entry.body is None:
            self.sealed.add(entry.seq)

    def list_newly_sealed(self, earlier: "Receipt") -> list[int]:
        """Entries that were open earlier. Raises unless the history only grew."""
        for seq, earlier_hash in enumerate(earlier.hashes):
            if seq == len(self.hashes):
                raise BadEntry(seq, Fault.CUT)
            if self.hashes[seq] != earlier_hash:
                raise BadEntry(seq, Fault.REWRITTEN)
        known = len(earlier.hashes)
        return sorted(seq for seq in self.sealed - earlier.sealed if seq < known)


def verify(lines: Iterable[str]) -> Iterator[Checked]:
    """Yield each entry once it has passed, and raise BadEntry at the first bad one."""
    previous = None
    for seq, line in enumerate(line for line in lines if line.strip()):
        try:
            entry = json.loads(line)
            body = _check(entry, seq, previous)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise BadEntry(seq, Fault.MALFORMED) from None
        yield Checked(seq, entry["hash"], body)
        previous = entry
    if previous is None:
        raise BadEntry(0, Fault.EMPTY)


def _check(entry: Any, seq: int, previous: Any) -> dict[str, Any] | None:
    def require(condition: Any, fault: Fault) -> None:
        if not condition:
            raise BadEntry(seq, fault)

    links = entry["prev"], entry["digest"], entry["commit"]
    require(_is_count(entry["seq"]), Fault.MALFORMED)
    require(all(map(_HASH.fullmatch, [*links, entry["hash"]])), Fault.MALFORMED)
    require(entry["seq"] == seq, Fault.SEQUENCE)
    require(entry["prev"] == (previous["hash"] if seq else chain.GENESIS), Fault.LINK)
    require(entry["hash"] == chain.compute_hash(seq, *links), Fault.HASH)
    if entry["body"] is None:
        require(seq > 0, Fault.OPENING)
        return None

    require(isinstance(entry["body"], str), Fault.MALFORMED)
    require(entry["digest"] == chain.compute_digest(entry["body"]), Fault.DIGEST)
    body = json.loads(entry["body"])
    kind, secret, nonce, dice = (
        body[key] for key in ("kind", "secret", "nonce", "dice")
    )
    require(isinstance(kind, str) and isinstance(nonce, str), Fault.MALFORMED)
    require(_HEX.fullmatch(secret) and isinstance(dice, list), Fault.MALFORMED)
    require((kind == chain.OPENED) == (seq == 0), Fault.OPENING)
    if kind in (chain.OPENED, chain.RESUMED):
        require(not dice, Fault.DICE_IN_OPENING)
        return body

    require(chain.compute_commitment(secret) == previous["commit"], Fault.SECRET)
    for index, (sides, face) in enumerate(dice):
        require(_is_count(sides) and sides > 0 and _is_count(face), Fault.MALFORMED)
        require(face == chain.compute_face(secret, nonce, index, sides), Fault.FACE)
    return body


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value <= _LARGEST_SAFE_IN_JAVASCRIPT
