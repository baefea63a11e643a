"""How often one account may do something. Each is far above real play."""
import time
from math import ceil
from typing import NamedTuple

from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _

WINDOW = 600


class Limit(NamedTuple):
    name: str
    per_window: int


POSTS = Limit("posts", 600)
ROLLS = Limit("rolls", 600)
UPLOADS = Limit("uploads", 100)
REPORTS = Limit("reports", 20)


def consume_rate_limit(request: HttpRequest, limit: Limit) -> None:
    window, passed = divmod(int(time.time()), WINDOW)
    key = f"limit:{limit.name}:{request.user.pk}:{window}"
    cache.add(key, 0, 2 * WINDOW)
    if cache.incr(key) > limit.per_window:
        message = _("Too many tries. Please wait %(minutes)d minutes.")
        raise PermissionDenied(message % {"minutes": ceil((WINDOW - passed) / 60)})
