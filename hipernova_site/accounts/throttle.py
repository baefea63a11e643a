from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from hipernova_site.accounts.models import Attempt
from hipernova_site.clients import get_client_address

WINDOW = timedelta(minutes=15)
THROTTLED = "throttled"


@dataclass(frozen=True)
class Limit:
    subject: tuple[str, ...]
    tries: int

    @property
    def key(self) -> str:
        # People type their password into the name field.
        return salted_hmac("throttle", repr(self.subject)).hexdigest()


@transaction.atomic
def consume_attempts(*limits: Limit) -> list[Attempt]:
    """Count a try before it is made, so that parallel guesses cannot outrun it."""
    now = timezone.now()
    Attempt.objects.filter(expires_at__lte=now).delete()
    for limit in limits:
        if Attempt.objects.filter(key=limit.key).count() >= limit.tries:
            raise ValidationError(
                _("Too many tries. Please wait %(minutes)d minutes."),
                code=THROTTLED,
                params={"minutes": WINDOW.seconds // 60},
            )
    return [
        Attempt.objects.create(key=limit.key, expires_at=now + WINDOW)
        for limit in limits
    ]


def release_attempts(attempts: list[Attempt]) -> None:
    Attempt.objects.filter(pk__in=[attempt.pk for attempt in attempts]).delete()


def get_client(request: HttpRequest) -> str:
    return get_client_address(
        request.META["REMOTE_ADDR"], request.headers.get("X-Forwarded-For", "")
    )
