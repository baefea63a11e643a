"""Work that nobody is waiting on a page for. Each job finds its own rows to do."""
import logging
import subprocess
import sys
import time
from threading import Thread
from typing import Callable

from django.core.management import call_command
from django.db import close_old_connections

from games.actions.campaigns.deletion import purge_deleted_campaigns
from games.actions.drafts.form_drafts import delete_expired_form_drafts
from games.actions.notifications.lifecycle import delete_old_notices
from games.actions.pictures import discard_unused_pictures
from games.tasks.deadlines import process_deadlines
from games.tasks.notification_mail import send_notice_mail
from games.tasks.queue import claim_next, clean_up_jobs, fail
from hipernova_site.accounts.mail import delete_sent_emails, send_account_emails

logger = logging.getLogger(__name__)

LONGEST_JOB_SECONDS = 2 * 3_600


def _run_next_job() -> None:
    """In a process of its own, so that it slows no page and gives its memory back."""
    if job := claim_next():
        try:
            command = [sys.executable, "-m", "hipernova_site", "job", job.pk]
            subprocess.run(
                command, stdin=subprocess.DEVNULL, timeout=LONGEST_JOB_SECONDS
            )
        finally:
            fail(job.pk)


def _delete_expired_rows() -> None:
    delete_old_notices()
    delete_sent_emails()
    delete_expired_form_drafts()
    discard_unused_pictures()
    call_command("clearsessions")


# Each with the seconds between its runs, and a thread: a slow one delays no other.
JOBS: dict[Callable[[], None], int] = {
    process_deadlines: 1,
    send_account_emails: 1,
    send_notice_mail: 2,
    _run_next_job: 1,
    purge_deleted_campaigns: 5,
    clean_up_jobs: 60,
    _delete_expired_rows: 3_600,
}


def _run_periodically(job: Callable[[], None], seconds: int) -> None:
    while True:
        try:
            close_old_connections()
            job()
        except Exception:
            logger.exception("%s failed, and will run again", job.__name__)
        time.sleep(seconds)


def start() -> None:
    for job, seconds in JOBS.items():
        Thread(
            target=_run_periodically,
            args=(job, seconds),
            name=job.__name__,
            daemon=True,
        ).start()
