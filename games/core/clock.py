"""Values that keep their order when the system clock steps back."""
import time
from datetime import datetime, timedelta

from django.utils import timezone

_DAY_MICROSECONDS = 86_400 * 10**6


def get_position_after(last_position: int) -> int:
    """Return the clock's microseconds, plus the whole days that pass `last_position`.

    `last_position + 1` would count the hidden items between two visible ones.
    """
    now = time.time_ns() // 1000
    day_count = max(0, (last_position - now) // _DAY_MICROSECONDS + 1)
    return now + day_count * _DAY_MICROSECONDS


def get_time_after(earlier: datetime | None) -> datetime:
    """Return the current time or, if that is not later, the instant after `earlier`."""
    now = timezone.now()
    return max(now, earlier + timedelta(microseconds=1)) if earlier else now


MINUTE, HOUR, DAY = 60, 3_600, 86_400
