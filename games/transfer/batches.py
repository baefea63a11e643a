from typing import Callable, Iterable, Iterator, TypeVar

T = TypeVar("T")
MAX_COUNT = 200
MAX_BYTES = 2**20


def iter_batches(
    things: Iterable[T], weigh: Callable[[T], int] = lambda thing: 0
) -> Iterator[list[T]]:
    """Small enough to hold in memory, and to write without holding up other writers."""
    batch, weight = [], 0
    for thing in things:
        batch.append(thing)
        weight += weigh(thing)
        if len(batch) == MAX_COUNT or weight >= MAX_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
