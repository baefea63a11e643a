"""Sends the mail that rows are due. A row is done only once a server has taken it."""
import logging
import re
from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from typing import Any, Callable

from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.encoding import force_str

from games.models.notifications import MailFailure

logger = logging.getLogger(__name__)

# If a process dies while it sends, another tries after this long. It exceeds the time
# that a mail server is given to acknowledge a message.
LEASE = timedelta(minutes=7)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=3), timedelta(minutes=30)
# About five days of retries.
MAX_FAILURES = 250
MAX_ROWS_IN_A_MAIL = 100

# RFC 3463 codes that blame the recipient's address or the message's size or content.
# Any other refusal may come from our own configuration, which can be corrected.
_PERMANENT_STATUS = re.compile(r"5\d\d 5\.(1\.(1|2|3|6|10)|2\.[13]|3\.4|6\.\d+)\b")
_ADDRESS = re.compile(r"\S*@\S*")

Compose = Callable[[list[Any]], EmailMessage | None]


def _describe_error(error: OSError) -> str:
    """Return the server's reply, or else the error, with no address in it."""
    reply: Any
    if isinstance(error, SMTPRecipientsRefused):
        (code, reply), *_others = error.recipients.values()
    elif isinstance(error, SMTPResponseException):
        code, reply = error.smtp_code, error.smtp_error
    else:
        return _ADDRESS.sub("…", f"{type(error).__name__}: {error}")
    text = " ".join(force_str(reply, errors="replace").replace("\0", "").split())
    return _ADDRESS.sub("…", f"{code} {text[:300]}")


def _try_to_send(rows: list[Any], compose: Compose) -> str | None:
    """Return why the mail for `rows` must be tried again, or None if it must not."""
    message = None
    try:
        if message := compose(rows):
            message.send()
    except Exception as error:
        if not (message and isinstance(error, OSError)):
            logger.exception("A mail could not be composed")
            return f"{type(error).__name__} while composing a mail: see the log"
        reason = _describe_error(error)
        logger.error("Mail was not sent (%s).", reason)
        return None if _PERMANENT_STATUS.match(reason) else reason
    if message:
        MailFailure.objects.all().delete()
    return None


def send_due(rows: QuerySet, one_mail_per: str, compose: Compose) -> None:
    due = rows.filter(mail_due_at__lte=timezone.now())
    for key in set(due.values_list(one_mail_per, flat=True)):
        with transaction.atomic():
            mine = due.filter(**{one_mail_per: key}).order_by("mail_due_at")
            taken = list(mine.select_for_update()[:MAX_ROWS_IN_A_MAIL])
            # A notice that is read meanwhile is no longer due, and stays so.
            leased = rows.filter(pk__in=[r.pk for r in taken]).exclude(mail_due_at=None)
            leased.update(mail_due_at=timezone.now() + LEASE)
        if not taken:
            continue
        if reason := _try_to_send(taken, compose):
            MailFailure.objects.update_or_create(pk=1, defaults={"reason": reason})
            _schedule_retry(leased, min(row.mail_failures for row in taken) + 1)
        else:
            leased.update(mail_due_at=None)


def _schedule_retry(rows: QuerySet, failure_count: int) -> None:
    wait = min(FIRST_RETRY * 2 ** min(failure_count - 1, 20), LONGEST_RETRY)
    due_at = timezone.now() + wait if failure_count < MAX_FAILURES else None
    rows.update(mail_due_at=due_at, mail_failures=failure_count)
