import json
from typing import Iterator

from games.access.viewer import Viewer
from games.access.visibility import select_visible_entries

FILE_NAME = "dice-log.jsonl"
_FIELDS = ("seq", "prev", "digest", "commit", "hash", "body")
_BATCH_SIZE = 200


def log_chunks(viewer: Viewer) -> Iterator[str]:
    """The log as JSON Lines, a batch at a time, with no body where it is sealed."""
    rows = (
        select_visible_entries(viewer)
        .order_by("seq")
        .values_list(*_FIELDS[:-1], "open_body")
    )
    start = 0
    while batch := rows.filter(seq__gte=start)[:_BATCH_SIZE]:
        lines = (
            json.dumps(dict(zip(_FIELDS, row)), ensure_ascii=False) for row in batch
        )
        yield "\n".join(lines) + "\n"
        start += len(batch)
