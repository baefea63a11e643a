"""The arithmetic of the log, shared by its writer and its verifier."""
import hashlib
import hmac

GENESIS = "0" * 64
# The only kinds that need not use the secret that the entry before committed to.
OPENED, RESUMED = "opened", "resumed"


def compute_digest(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()


def compute_commitment(secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


def compute_hash(seq: int, prev: str, digest: str, commit: str) -> str:
    return compute_digest(f"{seq}:{prev}:{digest}:{commit}")


def compute_face(secret: str, nonce: str, index: int, sides: int) -> int:
    mac = hmac.digest(bytes.fromhex(secret), f"{nonce}:{index}".encode(), "sha256")
    return 1 + int.from_bytes(mac, "big") % sides
