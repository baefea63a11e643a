"""Makes a repeated submit return the row that the first one created."""
from base64 import b32encode

from django.utils.crypto import salted_hmac

from characters.ids import ID_LENGTH, random_id


def derive_id(idempotency_key: str | None) -> str:
    """Return the primary key for the row that `idempotency_key` creates.

    The same key always gives the same id, so a repeat finds the first row. The HMAC
    keeps the id as unpredictable as the random one that None gives.
    """
    if idempotency_key is None:
        return random_id()
    digest = salted_hmac(__name__, idempotency_key, algorithm="sha256").digest()
    return b32encode(digest).decode().lower()[:ID_LENGTH]
