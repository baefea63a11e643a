import re
import socket
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy
from queue import Queue

import pytest
from aiosmtpd.controller import Controller

from tests.forgeries import FORGERIES, HONEST
from tests.live_site import TIMEOUT
from tests.services import find_free_port
from tests.table import PASSWORD


def test_the_first_start_keeps_its_key_and_offers_the_administrator_once(site):
    link = re.search(r"/accounts/signup/\w+/", site.start().greeting)[0]
    admin = site.visitor()
    assert admin.get("/healthz") == "ok\n"
    assert "Traceback" not in admin.request("/nowhere/")[1]
    admin.submit(link, username="jefa", password=PASSWORD)
    assert site.visitor().request(link)[0] == 404
    site.stop()
    assert "signup" not in site.start().greeting
    assert "jefa" in admin.get("/admin/")
    assert admin.get(
        re.search(r"/static/\w+/admin/css/base.css", admin.get("/admin/"))[0]
    )
    data = site.directory / "data"
    assert (data.stat().st_mode | (data / "secret-key").stat().st_mode) & 0o077 == 0


@pytest.mark.parametrize(
    "name, value",
    [
        ("PORT", "http"),
        ("HIPERNOVA_URL", "example.org"),
        ("HIPERNOVA_URL", "https://example.org/"),
        ("HIPERNOVA_ACCOUNT_QUOTA_MB", "2 GB"),
        ("EMAIL_URL", "smtp://user:CASIOPEA@mail.invalid"),
        ("HIPERNOVA_SIGNUP", "closed"),
        ("HIPERNOVA_TIME_ZONE", "Marte/Olimpo"),
        ("EMAIL_URL", "example.org"),
        ("DATABASE_URL", "mysql://db"),
        ("DATABASE_URL", "postgres://db"),
        ("DATABASE_URL", "postgres://user:CASIOPEA/x@db/site"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:CASIOPEA@redis/first"),
    ],
)
def test_a_bad_setting_stops_the_start_with_its_name(site, name, value):
    site.environment[name] = value
    result = site.run("serve")
    assert result.returncode == 1 and result.stderr.startswith(f"{name} is not valid")
    assert "CASIOPEA" not in result.stderr


@pytest.mark.parametrize(
    "name, value",
    [
        ("DATABASE_URL", "postgres://user:CASIOPEA@127.0.0.1:{port}/site"),
        ("REDIS_URL", "redis://:CASIOPEA@127.0.0.1:{port}"),
        ("HIPERNOVA_DATA", "{directory}/stderr.log/data"),
    ],
)
def test_a_setting_that_leads_nowhere_stops_the_start_with_its_name(site, name, value):
    site.environment[name] = value.format(
        port=find_free_port(), directory=site.directory
    )
    result = site.run("serve")
    assert result.returncode == 1 and result.stderr.endswith(f"Check {name}.\n")
    assert "CASIOPEA" not in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize("command", ["worker", "serve --no-jobs"])
def test_jobs_cannot_leave_the_server_without_redis(site, command):
    result = site.run(*command.split())
    assert result.returncode == 1 and "needs REDIS_URL" in result.stderr


def test_a_second_server_on_one_data_directory_is_refused(site, sibling):
    site.start()
    result = sibling().run("serve")
    assert result.returncode == 1 and "Another server is using" in result.stderr


@pytest.mark.parametrize(
    "url, origin",
    [
        ("http://example.org/", "http://example.org"),
        ("HTTPS://Example.org:443", "https://example.org"),
        ("https://campaña.example:8443", "https://xn--campaa-0wa.example:8443"),
    ],
)
def test_the_site_url_matches_what_a_browser_sends(site, url, origin):
    site.environment["HIPERNOVA_URL"] = url
    visitor = site.add_demo().start().visitor()
    host = origin.partition("//")[2]
    visitor.headers["Host"] = host
    assert f"<loc>{origin}/archive/" in visitor.get("/sitemap.xml")
    visitor.watch(site.scene, origin=origin, host=host).close()


def test_a_taken_port_stops_the_start(site):
    with socket.create_server(("127.0.0.1", site.port)):
        result = site.run("serve")
    assert (result.returncode, result.stdout) == (1, "")
    assert "Check PORT" in result.stderr


def test_verify_needs_no_database_and_exits_by_its_verdict(site):
    (site.directory / "good").write_text(HONEST, encoding="utf-8")
    (site.directory / "bad").write_text(
        FORGERIES["changed reason"][0], encoding="utf-8"
    )
    assert site.run("verify", "good").returncode == 0
    result = site.run("verify", "bad")
    assert result.returncode == 1 and "entry 3" in result.stderr
    assert not (site.directory / "data").exists()


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + bytes(12 * 2**20 + 1),
    ],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_before_it_ends(site, rest):
    site.start()
    with socket.create_connection(("127.0.0.1", site.port), TIMEOUT) as connection:
        connection.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\n" + rest)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_password_is_reset_by_real_mail(site):
    inbox = Queue()

    class Mailbox:
        async def handle_DATA(self, server, session, envelope):
            inbox.put(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    smtp = Controller(Mailbox(), hostname="127.0.0.1", port=find_free_port())
    smtp.start()
    try:
        site.environment["EMAIL_URL"] = f"smtp://127.0.0.1:{smtp.port}"
        owner = site.start().visitor()
        owner.submit(
            "/accounts/signup/",
            username="Íñigo",
            password=PASSWORD,
            email="i@example.org",
        )
        confirmation = inbox.get(timeout=TIMEOUT).get_content()
        owner.get(re.search(r"/accounts/confirm/\S+", confirmation)[0])
        visitor = site.visitor()
        visitor.submit("/accounts/reset/", email="I@Example.org")
        mail = inbox.get(timeout=TIMEOUT)
    finally:
        smtp.stop()
    assert mail["To"] == "i@example.org" and "Íñigo" in mail.get_content()
    link = re.search(f"{site.url}(\\S+)", mail.get_content())[1]
    visitor.get(link)
    form = link.rsplit("/", 2)[0] + "/set-password/"
    new = "otra frase muy larga"
    assert "Tus campañas" in visitor.submit(form, new_password1=new, new_password2=new)


def test_200_rolls_from_16_clients_make_one_unbroken_chain(site):
    site.add_demo().start()
    log = f"{site.campaign}dice-log.jsonl"
    names = ["demo-iria", "demo-tobias", "demo-sexta"]
    clients = [site.visitor(names[number % 3]) for number in range(16)]
    gm = site.visitor("demo-dj")
    (site.directory / "before").write_text(gm.get(log), encoding="utf-8")

    def roll_from(number):
        client = clients[number]
        form = client.get_hidden_fields(site.scene) | {
            "audience": "everyone",
            "dice": "3d6",
        }
        return [
            client.request(
                f"{site.scene}roll/",
                form | {"nonce": f"concurrent-{roll}"},
                {"HX-Request": "true"},
            )[0]
            for roll in range(number, 200, 16)
        ]

    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(roll_from, range(16)), []) == [200] * 200
    after = gm.get(log)
    assert sorted(map(int, re.findall(r"concurrent-(\d+)", after))) == list(range(200))
    (site.directory / "after").write_text(after, encoding="utf-8")
    assert site.run("verify", "after", "--since", "before").returncode == 0


def test_eight_copies_of_a_post_at_once_make_one(site):
    player = site.add_demo().start().visitor("demo-iria")
    form = player.get_hidden_fields(site.scene) | {
        "audience": "everyone",
        "text": "Único",
    }
    with ThreadPoolExecutor(8) as pool:
        sent = pool.map(
            lambda _: player.request(f"{site.scene}post/", form)[0], range(8)
        )
        assert list(sent) == [200] * 8
    assert player.get(site.scene).count("Único") == 1
