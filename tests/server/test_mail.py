"""Notices over real SMTP, from a real server."""
import asyncio
import logging
import re
import ssl
import subprocess
import time
from email import message_from_bytes, policy
from queue import Queue
from threading import Event

import pytest
from aiosmtpd.controller import Controller

from tests.live_site import TIMEOUT, LiveSite
from tests.server.raw_http import start_patched
from tests.services import find_free_port


class MailServer:
    def __init__(self, **options):
        self.port, self.inbox = find_free_port(), Queue()
        self.is_reached, self.is_answering = Event(), Event()
        self.is_answering.set()
        self.reply = "250 OK"
        self.controller = Controller(
            self, hostname="127.0.0.1", port=self.port, **options
        )

    async def handle_DATA(self, server, session, envelope):
        reply = self.reply
        self.is_reached.set()
        while not self.is_answering.is_set():
            await asyncio.sleep(0.01)
        if reply.startswith("250"):
            self.inbox.put(message_from_bytes(envelope.content, policy=policy.default))
        return reply

    def receive_text(self):
        return self.inbox.get(timeout=TIMEOUT).get_content()


@pytest.fixture
def smtp():
    smtp = MailServer()
    smtp.controller.start()
    yield smtp
    smtp.controller.stop()


@pytest.fixture
def site(tmp_path, smtp):
    """Iria has a confirmed address."""
    site = LiveSite(tmp_path)
    site.environment["EMAIL_URL"] = f"smtp://127.0.0.1:{smtp.port}"
    try:
        iria = site.add_demo().start().visitor("demo-iria")
        iria.submit("/accounts/", language="es", time_zone="UTC", email="i@example.org")
        iria.get(re.search(f"{site.url}(\\S+)", smtp.receive_text())[1])
        yield site
    finally:
        site.stop()


def post(site, gm, text):
    form = {"voice": "gm", "audience": "everyone", "text": text}
    return gm.submit(site.scene, action=f"{site.scene}post/", **form)


def test_mail_goes_in_the_background_and_an_outage_loses_none(site, smtp):
    gm = site.visitor("demo-dj")
    post(site, gm, "Añil [secreto=Tobías]CASIOPEA[/secreto]")
    mail = smtp.inbox.get(timeout=TIMEOUT)
    assert mail["To"] == "i@example.org" and mail["List-Unsubscribe"]
    assert "Añil" in mail.get_content() and "CASIOPEA" not in mail.get_content()
    assert site.read_errors() == ""

    # The mail server hangs, and then fails.
    smtp.reply = "451 Try again later"
    smtp.is_answering.clear()
    smtp.is_reached.clear()
    post(site, gm, "Primero")
    assert smtp.is_reached.wait(TIMEOUT)
    assert "Segundo" in post(site, gm, "Segundo")
    assert site.read_errors() == "" and smtp.inbox.empty()
    smtp.reply = "250 OK"
    smtp.is_answering.set()

    received = ""
    while not ("Primero" in received and "Segundo" in received):
        received += smtp.receive_text()
    assert "Añil" not in received
    assert (
        "Mail was not sent" in site.read_errors()
        and "example.org" not in site.read_errors()
    )


def test_a_late_acknowledgement_causes_no_second_copy(site, smtp):
    site.stop()
    start_patched(site, "from django.conf import settings; settings.EMAIL_TIMEOUT = 1")
    smtp.is_answering.clear()
    smtp.is_reached.clear()
    post(site, site.visitor("demo-dj"), "Primero")
    assert smtp.is_reached.wait(TIMEOUT)
    time.sleep(2)
    smtp.is_answering.set()
    assert "Primero" in smtp.receive_text()
    assert site.read_errors() == ""


def create_tls_context(certificate_path, subject_name):
    key_path = certificate_path.with_suffix(".key")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=mail".split()
    command += ["-addext", f"subjectAltName={subject_name}"]
    command += ["-keyout", key_path, "-out", certificate_path]
    subprocess.run(command, check=True, capture_output=True)
    # aiosmtpd also uses the context as a client, to check that it has started.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS)
    context.load_cert_chain(certificate_path, key_path)
    return context


@pytest.mark.filterwarnings("ignore:ssl.PROTOCOL_TLS is deprecated")
@pytest.mark.parametrize(
    "scheme, option", [("smtp+tls", "tls_context"), ("smtps", "ssl_context")]
)
@pytest.mark.parametrize(
    "subject_name, is_trusted, is_sent",
    [
        ("IP:127.0.0.1", True, True),
        ("IP:127.0.0.1", False, False),
        ("DNS:other.invalid", True, False),
    ],
    ids=["valid", "self-signed", "other name"],
)
def test_tls_needs_a_trusted_certificate_for_the_host(
    tmp_path, scheme, option, subject_name, is_trusted, is_sent, caplog
):
    # The mock server logs each handshake that the client aborts.
    caplog.set_level(logging.CRITICAL, "mail.log")
    certificate_path = tmp_path / "certificate.pem"
    smtp = MailServer(**{option: create_tls_context(certificate_path, subject_name)})
    site = LiveSite(tmp_path)
    site.environment["EMAIL_URL"] = f"{scheme}://127.0.0.1:{smtp.port}"
    if is_trusted:
        site.environment["SSL_CERT_FILE"] = str(certificate_path)
    smtp.controller.start()
    try:
        result = site.run("sendtestemail", "i@example.org")
    finally:
        smtp.controller.stop()
    assert smtp.inbox.qsize() == is_sent
    assert ("CERTIFICATE_VERIFY_FAILED" in result.stderr) != is_sent
