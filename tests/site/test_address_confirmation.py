import re

import pytest
from django.core import mail

from hipernova_site.accounts.mail import send_account_emails
from tests.games.writing_steps import set_email_addresses


def link_for(person, address):
    person.send("preferences", language="en", time_zone="UTC", email=address)
    send_account_emails()
    assert mail.outbox[-1].to == [address]
    return re.search(r"http\S+", mail.outbox[-1].body)[0]


def test_only_its_owner_confirms_an_address_and_only_the_latest(table, settings):
    settings.SENDS_MAIL = True
    ruan = table.player
    old, new = (link_for(ruan, f"{name}@example.org") for name in ("old", "new"))
    for person, link, is_confirmed in [
        (table.stranger, new, False),
        (ruan, old, False),
        (ruan, new, True),
    ]:
        person.client.get(link)
        ruan.user.refresh_from_db()
        assert ruan.user.is_email_confirmed == is_confirmed


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_password_link_goes_only_to_a_confirmed_address(
    table, settings, is_confirmed
):
    set_email_addresses(settings, [table.player])
    user = table.player.user
    user.is_email_confirmed = is_confirmed
    user.save()
    table.anonymous.client.post("/accounts/reset/", {"email": user.email})
    send_account_emails()
    assert len(mail.outbox) == is_confirmed
