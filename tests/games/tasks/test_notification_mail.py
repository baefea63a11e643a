from datetime import datetime, timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from django.core.mail import EmailMessage
from django.test import Client
from django.utils import timezone

from games.actions.members.membership import remove_member
from games.actions.posts.deleting import delete_post
from games.models.members import Mailing
from games.tasks.outbox import FIRST_RETRY, LEASE, LONGEST_RETRY
from tests.games.writing_steps import (
    edit,
    send_due_mail,
    set_email_addresses,
    wrap_secret,
)


@pytest.fixture(autouse=True)
def players_have_addresses(table, settings):
    set_email_addresses(settings, [table.player, table.other_player])


def patch_time(moment):
    return patch.object(timezone, "now", return_value=moment)


def set_frequency(person, mailing):
    person.send("mailing", **{person.member.pk: mailing})


def test_each_mail_is_written_for_its_recipient_when_it_is_sent(table):
    table.other_player.user.language = "es"
    table.other_player.user.save()
    item = table.gm.create_post("Errata")
    edit(table.gm, item, f"Sol & lluvia {wrap_secret('Ruan')}")
    ruan, hazel = map(send_due_mail().get, ("player", "other_player"))
    assert ruan.subject == "[Nebulosa] You owe a post: El puente"
    assert "Sol & lluvia" in ruan.body and "CASIOPEA" in ruan.body
    assert "Narrador:\nSol & lluvia" in hazel.body and "CASIOPEA" not in hazel.body
    assert f"/posts/{item.pk}/" in hazel.body
    assert send_due_mail() == {}


def change_address(table, item):
    form = {"language": "en", "time_zone": "UTC", "email": "user_new@example.org"}
    table.player.send("preferences", **form)


@pytest.mark.parametrize(
    "change",
    [
        lambda t, item: t.player.read_scene(),
        lambda t, item: delete_post(t.gm.viewer, item.post),
        lambda t, item: t.gm.send("post-edit", item.pk, text="A", audience="gm"),
        lambda t, item: remove_member(t.gm.viewer, t.player.member),
        lambda t, item: set_frequency(t.player, Mailing.NEVER),
        change_address,
    ],
    ids=["read", "deleted", "narrowed", "removed", "never", "unconfirmed address"],
)
def test_a_mail_that_is_no_longer_right_is_not_sent(table, change):
    change(table, table.gm.create_post("Llueve"))
    assert send_due_mail().keys() <= {"other_player"}


def test_a_writer_is_not_mailed_their_own_post(table):
    table.player.create_post("Corro")
    assert list(send_due_mail()) == ["other_player"]


def test_a_digest_is_one_mail_at_eight_in_its_readers_zone(table):
    table.player.user.time_zone = "Europe/Madrid"
    table.player.user.save()
    set_frequency(table.player, Mailing.DAILY)
    # The clocks go forward that night.
    morning = datetime(2022, 3, 27, 6, tzinfo=ZoneInfo("UTC"))
    with patch_time(morning - timedelta(hours=20)):
        table.other_player.create_post("Uno")
        table.other_player.create_post("Dos")
    with patch_time(morning - timedelta(seconds=1)):
        assert send_due_mail() == {}
    with patch_time(morning):
        digest = send_due_mail()["player"]
    assert digest.subject == "[Nebulosa] 2 notices"
    assert "Uno" in digest.body and "Dos" in digest.body


def test_one_click_unsubscribes_without_a_login_but_opening_the_link_does_not(table):
    table.gm.create_post("Uno")
    link = send_due_mail()["player"].extra_headers["List-Unsubscribe"].strip("<>")
    program = Client(enforce_csrf_checks=True)
    assert program.get(link).status_code == 200
    assert program.post(link[:-1] + "x/").status_code == 404
    assert table.player.member.mailing == Mailing.AT_ONCE
    program.post(link, {"List-Unsubscribe": "One-Click"})
    table.gm.create_post("Dos")
    assert list(send_due_mail()) == ["other_player"]


@pytest.mark.parametrize(
    "error, is_retried",
    [
        (ConnectionRefusedError(), True),
        (SMTPRecipientsRefused({"a": (450, b"Later")}), True),
        (SMTPRecipientsRefused({"a": (554, b"5.7.1 Relay access denied")}), True),
        (SMTPSenderRefused(530, b"5.7.0 Authentication required", "a"), True),
        (SMTPDataError(550, b"5.4.5 Daily quota exceeded"), True),
        (SMTPRecipientsRefused({"a": (550, b"5.1.1 No such mailbox")}), False),
    ],
)
@pytest.mark.logs_errors
def test_a_failed_mail_is_tried_again_unless_refused_for_good(table, error, is_retried):
    table.player.create_post("Corro")
    with patch.object(EmailMessage, "send", side_effect=error):
        send_due_mail()
    with patch_time(timezone.now() + FIRST_RETRY):
        assert bool(send_due_mail()) == is_retried


def test_a_mail_whose_sender_died_goes_when_its_lease_ends(table):
    table.player.create_post("Corro")
    with patch.object(EmailMessage, "send", side_effect=SystemExit):
        pytest.raises(SystemExit, send_due_mail)
    assert send_due_mail() == {}
    with patch_time(timezone.now() + LEASE):
        assert list(send_due_mail()) == ["other_player"]


@pytest.mark.logs_errors
def test_a_notice_read_while_its_mail_was_failing_is_not_retried(table):
    def read_and_fail():
        table.other_player.read_scene()
        raise TimeoutError

    table.player.create_post("Corro")
    with patch.object(EmailMessage, "send", side_effect=read_and_fail):
        send_due_mail()
    with patch_time(timezone.now() + LEASE):
        assert send_due_mail() == {}


@pytest.mark.logs_errors
def test_failing_mail_is_retried_for_days_and_shown_to_the_administrator(table, caplog):
    table.player.create_post("Corro")
    error = SMTPRecipientsRefused({"a": (554, b"5.7.1 <b@example.org>: Relay denied")})
    start = timezone.now()
    with patch.object(EmailMessage, "send", side_effect=error):
        for attempt in range(timedelta(days=4) // LONGEST_RETRY):
            with patch_time(start + attempt * LONGEST_RETRY):
                send_due_mail()
    for text in caplog.text, table.admin.read_page("home"):
        assert "554 5.7.1 … Relay denied" in text and "b@example.org" not in text
    assert "Relay denied" not in table.gm.read_page("home")
    with patch_time(start + timedelta(days=4)):
        assert list(send_due_mail()) == ["other_player"]
    assert "Relay denied" not in table.admin.read_page("home")


@pytest.mark.logs_errors
def test_a_crash_in_composing_is_logged_with_its_traceback(table, caplog):
    table.player.create_post("Corro")
    with patch.object(EmailMessage, "__init__", side_effect=ZeroDivisionError):
        send_due_mail()
    assert "Traceback" in caplog.text and "EMAIL_URL" not in caplog.text
    with patch_time(timezone.now() + FIRST_RETRY):
        assert list(send_due_mail()) == ["other_player"]
