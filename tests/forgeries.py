"""Logs written from docs/dice-log.md alone, honest and forged, for both verifiers."""
import hashlib
import hmac
import json


def compute_sha256(data):
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def get_secret(seq):
    return hashlib.sha256(b"secret %d" % seq).digest()


def build_body(seq, kind, secret=None, nonce="ñ-🎲", sides=(20, 6, 10_000), **facts):
    secret = secret or get_secret(seq)
    macs = (
        hmac.new(secret, f"{nonce}:{i}".encode(), "sha256") for i in range(len(sides))
    )
    dice = [[n, 1 + int(mac.hexdigest(), 16) % n] for n, mac in zip(sides, macs)]
    body = {"kind": kind, "secret": secret.hex(), "nonce": nonce, "dice": dice}
    return body | {"reason": "Abrir\u2028la esclusa 🚀"} | facts


def build_chain(changes=(), length=6, sealed=(2,)):
    """A log whose hashes all hold, whatever `changes` does to its bodies."""
    bodies = {seq: build_body(seq, "roll") for seq in range(length)}
    bodies[0] = build_body(0, "opened", sides=())
    bodies[4] = build_body(4, "resumed", secret=b"new" * 8, sides=())
    bodies.update(changes)
    entries, prev = [], "0" * 64
    for seq in range(length):
        body = json.dumps(bodies[seq], ensure_ascii=False)
        digest, commit = compute_sha256(body), compute_sha256(get_secret(seq + 1))
        entry = {"seq": seq, "prev": prev, "digest": digest, "commit": commit}
        prev = compute_sha256(f"{seq}:{prev}:{digest}:{commit}")
        entries.append(entry | {"hash": prev, "body": None if seq in sealed else body})
    return entries


def serialize_entries(entries):
    return "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries)


def edit_entry(index, **fields):
    entries = build_chain()
    entries[index] |= fields
    return serialize_entries(entries)


def forge_chosen_roll(*order):
    return serialize_entries(build_chain()[index] for index in order)


def replace_body(seq, kind="roll", **facts):
    return serialize_entries(build_chain({seq: build_body(seq, kind, **facts)}))


HONEST = serialize_entries(build_chain())
_BODY = build_chain()[3]["body"]
_OTHER_FACE = [[20, build_body(3, "roll")["dice"][0][1] % 20 + 1]]

# Each with the first bad entry and its fault.
FORGERIES = {
    "changed reason": (
        edit_entry(3, body=_BODY.replace("Abrir", "Cerrar")),
        3,
        "DIGEST",
    ),
    "changed face": (
        edit_entry(3, body=json.dumps(build_body(3, "roll", dice=_OTHER_FACE))),
        3,
        "DIGEST",
    ),
    "changed face, hashed again": (replace_body(3, dice=_OTHER_FACE), 3, "FACE"),
    "uncommitted secret": (replace_body(3, secret=b"chosen"), 3, "SECRET"),
    "changed sealed entry": (edit_entry(2, digest=compute_sha256("other")), 2, "HASH"),
    "dropped entry": (forge_chosen_roll(0, 1, 3, 4, 5), 2, "SEQUENCE"),
    "dropped first entry": (forge_chosen_roll(1, 2, 3), 0, "SEQUENCE"),
    "reordered entries": (forge_chosen_roll(0, 2, 1, 3), 1, "SEQUENCE"),
    "dropped and renumbered": (
        serialize_entries([*build_chain()[:2], build_chain()[3] | {"seq": 2}]),
        2,
        "LINK",
    ),
    "empty": ("\n", 0, "EMPTY"),
    "second opening": (replace_body(3, "opened", sides=()), 3, "OPENING"),
    "no opening": (replace_body(0), 0, "OPENING"),
    "sealed opening": (edit_entry(0, body=None), 0, "OPENING"),
    "dice in a resumption": (replace_body(4, "resumed"), 4, "DICE_IN_OPENING"),
    "cut mid-line": (HONEST[:-20], 5, "MALFORMED"),
    "not an object": (forge_chosen_roll(0) + "[]\n", 1, "MALFORMED"),
    "a web page": ("<!DOCTYPE html>", 0, "MALFORMED"),
    "true as a number": (edit_entry(1, seq=True), 1, "MALFORMED"),
    "a die of no sides": (replace_body(3, dice=[[0, 1]]), 3, "MALFORMED"),
    "a die that is a number": (replace_body(3, dice=[7]), 3, "MALFORMED"),
}

# Each passes alone, and fails against a receipt of HONEST.
REWRITES = {
    "cut": (serialize_entries(build_chain(length=4)), "CUT"),
    "rewritten": (replace_body(3, nonce="luckier"), "REWRITTEN"),
    "rewritten from the start": (
        replace_body(0, "opened", sides=(), nonce="x"),
        "REWRITTEN",
    ),
}
GROWN_AND_SEALED = serialize_entries(build_chain(length=8, sealed=(1, 2)))
