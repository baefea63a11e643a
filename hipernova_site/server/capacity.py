"""How much of a process one client, and all clients together, may use at once.

Only the event loop's thread uses these objects.
"""
from collections import Counter
from contextlib import contextmanager
from typing import Iterator


class CapacityExceeded(Exception):
    pass


class Capacity:
    def __init__(self, *, per_client: int, total: int) -> None:
        self.per_client, self.total = per_client, total
        self._usage_by_client: Counter[str] = Counter()
        self._total_usage = 0

    def acquire(self, client: str, amount: int = 1) -> None:
        if (
            self._usage_by_client[client] + amount > self.per_client
            or self._total_usage + amount > self.total
        ):
            raise CapacityExceeded
        self._add_usage(client, amount)

    def release(self, client: str, amount: int = 1) -> None:
        self._add_usage(client, -amount)

    @contextmanager
    def reserve(self, client: str) -> Iterator[None]:
        self.acquire(client)
        try:
            yield
        finally:
            self.release(client)

    def _add_usage(self, client: str, amount: int) -> None:
        self._total_usage += amount
        self._usage_by_client[client] += amount
        if not self._usage_by_client[client]:
            del self._usage_by_client[client]


# From the end of a request's headers to the end of its response.
REQUESTS = Capacity(per_client=1_000, total=4_000)
# Twisted keeps a body of over 100 KB in a temporary file.
BODY_BYTES = Capacity(per_client=512 * 2**20, total=2**30)
# Downloads that are generated from the database. Each holds a batch of rows.
STREAMS = Capacity(per_client=8, total=64)
SOCKETS = Capacity(per_client=2_000, total=10_000)
