"""docker-compose.yml's commands and the Caddyfile, as plain processes."""
import os
import re
import socket
import ssl
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.request import HTTPHandler, HTTPSHandler

import pytest
import yaml

from tests.live_site import TIMEOUT, Visitor
from tests.server.test_processes import wait_for_frame
from tests.server.test_sockets import send_post
from tests.services import Service, find_free_port, wait_until
from tests.table import PASSWORD

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]


class Caddy(Service):
    def __init__(self, site, scheme="https", directive=""):
        super().__init__()
        self.url = f"{scheme}://localhost:{self.port}"
        # On loopback, with a certificate of its own that no system is told to trust.
        local = (
            f"default_bind 127.0.0.1\nhttp_port {find_free_port()}\nskip_install_trust"
        )
        caddyfile = (ROOT / "Caddyfile").read_text().replace("{", f"{{\n{local}", 1)
        caddyfile = caddyfile.replace("reverse_proxy", f"{directive}\nreverse_proxy")
        (self.directory / "Caddyfile").write_text(caddyfile)
        self.command = ["caddy", "run"]
        self.environment = {
            "PATH": os.environ["PATH"],
            **dict.fromkeys(["HOME", "XDG_DATA_HOME"], str(self.directory)),
            "HIPERNOVA_URL": self.url,
            "UPSTREAM": f"127.0.0.1:{site.port}",
        }

    def wait_until_ready(self):
        wait_until(self.connect, OSError).close()

    @property
    def trust(self):
        root = self.directory / "caddy/pki/authorities/local/root.crt"
        return ssl.create_default_context(cafile=root)

    def connect(self):
        if self.url.startswith("http:"):
            return socket.create_connection(("127.0.0.1", self.port), TIMEOUT)
        trust = self.trust
        plain = socket.create_connection(("127.0.0.1", self.port), TIMEOUT)
        return trust.wrap_socket(plain, server_hostname="localhost")

    def visitor(self):
        visitor = Visitor(self.url, HTTPSHandler(context=self.trust))
        visitor.headers["Origin"] = self.url
        return visitor


@pytest.fixture
def caddy(site):
    with Caddy(site) as caddy:
        site.environment["HIPERNOVA_URL"] = caddy.url
        yield caddy


def test_the_services_run_together_behind_https(postgres_redis_site, sibling, caddy):
    site = postgres_redis_site
    processes = {"web": site, "worker": sibling()}
    for name, process in processes.items():
        process.launch(*SERVICES[name]["command"][1:])
    for name, process in processes.items():
        process.wait_until_ready()
        _cmd, program, *arguments = SERVICES[name]["healthcheck"]["test"]
        check = [Path(sys.executable).with_name(program), *arguments]
        assert subprocess.run(check, env=process.environment).returncode == 0

    assert f"{caddy.url}/accounts/signup/" in site.greeting
    gm = caddy.visitor()
    login = {"username": "demo-dj", "password": site.add_demo().passwords["demo-dj"]}
    gm.submit("/accounts/login/", **login)
    assert gm.cookies and all(cookie.secure for cookie in gm.cookies)
    watcher = gm.watch(site.scene, sslopt={"context": caddy.trust})
    wait_for_frame(watcher, '"refresh"')
    send_post(site, gm, "Por el túnel")
    wait_for_frame(watcher, "Por el túnel")

    gm.submit(site.campaign + "book/", format="epub")
    file = f"{gm.last_path}file"
    wait_until(lambda: gm.request(file)[1].startswith("PK"))


def test_the_proxy_refuses_an_oversized_body_and_logs_no_path(caddy):
    with caddy.connect() as connection:
        connection.sendall(
            b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 12582913\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    # No server stands behind it.
    path = "/join/casiopeacasiopea/"
    assert caddy.visitor().request(path, headers={"Referer": path})[0] in (502, 503)
    log = wait_until(lambda: re.search(".*http.log.error.*", caddy.log.read_text()))
    assert "casiopea" not in log.string


def test_a_forged_address_does_not_get_round_the_login_throttle(site, caddy):
    site.start()
    visitor, page = caddy.visitor(), "/accounts/login/"
    form = visitor.get_hidden_fields(page) | {"username": "ana", "password": PASSWORD}
    for number in range(6):
        names = ["X-Forwarded-For", "X_Forwarded_For"]
        headers = dict.fromkeys(names, f"192.0.2.{number}")
        status, _text = visitor.request(page, form, headers)
    assert status == 429


class SourceAddressHandler(HTTPHandler):
    def __init__(self, address):
        super().__init__()
        self.address = address

    def http_open(self, request):
        return self.do_open(HTTPConnection, request, source_address=(self.address, 0))


def test_clients_of_a_plain_http_proxy_are_throttled_separately(site):
    with Caddy(site, scheme="http") as caddy:
        site.environment["HIPERNOVA_URL"] = caddy.url
        site.start()

        def attempt_login(address):
            visitor = Visitor(caddy.url, SourceAddressHandler(address))
            form = visitor.get_hidden_fields("/accounts/login/")
            form |= {"username": "ana", "password": PASSWORD}
            return visitor.request("/accounts/login/", form)[0]

        assert [attempt_login("127.0.0.2") for _ in range(6)] == [422] * 5 + [429]
        assert attempt_login("127.0.0.3") == 422


def test_a_compressing_proxy_leaves_a_cross_site_response_uncompressed(site):
    with Caddy(site, scheme="http", directive="encode gzip") as caddy:
        site.environment["HIPERNOVA_URL"] = caddy.url
        site.start()
        headers = {
            "Accept-Encoding": "gzip",
            "Cookie": "sessionid=any",
            "Sec-Fetch-Site": "cross-site",
        }
        assert "</html>" in Visitor(caddy.url).request("/", headers=headers)[1]


def test_a_proxy_that_omits_x_forwarded_proto_causes_no_redirect_loop(site):
    site.environment["HIPERNOVA_URL"] = "https://rol.example.org"
    site.start()
    for headers, expected_status in [({}, 200), ({"X-Forwarded-Proto": "http"}, 301)]:
        with closing(HTTPConnection("127.0.0.1", site.port, TIMEOUT)) as connection:
            connection.request("GET", "/", headers=headers)
            assert connection.getresponse().status == expected_status


def test_djangos_deployment_checks_pass_behind_https(site):
    site.environment["HIPERNOVA_URL"] = "https://rol.example.org"
    result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert result.returncode == 0, result.stderr


def test_the_example_names_every_variable_and_holds_no_password():
    example = (ROOT / ".env.example").read_text()
    values = dict(re.findall(r"^#?(\w+)=(.*)", example, re.M))
    assert values.keys() == set(re.findall(r"\${(\w+)", COMPOSE))
    assert {values[name] for name in re.findall(r"\${(\w+):\?", COMPOSE)} == {""}
    assert not re.search(r"PASSWORD(:?-|})", COMPOSE)
