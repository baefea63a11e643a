"""Requests that our versions of Django, Daphne and Twisted would mishandle."""
import re
from contextlib import suppress
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from tests.live_site import LiveSite
from tests.memory import get_resident_megabytes
from tests.server.raw_http import (
    build_request,
    get_status,
    open_connection,
    read_until_closed,
    start_request,
)
from tests.stress.test_oversized import build_blank_png, upload

CSRF = {"Cookie": f"csrftoken={'t' * 64}", "X-CSRFToken": "t" * 64}
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=b"
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Origin": "http://localhost",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}
# Two combining classes in descending order: the worst case for normalisation.
COMBINING_MARKS = "\u0301" * 200_000 + "\u0316" * 200_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = LiveSite(tmp_path_factory.mktemp("site"))
    site.environment["EMAIL_URL"] = "dummymail://"
    yield site.add_demo().start()
    site.stop()
    assert site.read_errors() == ""


def post_body(site, content_type, body, path="/accounts/login/"):
    headers = CSRF | {"Content-Type": content_type, "Accept-Language": "en"}
    with start_request(site, path, headers, body, "POST") as response:
        return response.status, response.read().decode()


def build_multipart(*part_headers):
    parts = [f"--b\r\n{headers}\r\n\r\nx\r\n" for headers in part_headers]
    return f"{''.join(parts)}--b--\r\n".encode()


@pytest.mark.parametrize("prefix", ["https://elsewhere.invalid", "/elsewhere\xff"])
def test_no_header_reaches_the_links_of_any_visitor(site, prefix):
    names = ["Daphne-Root-Path", "Script-Name", "X-Forwarded-Host", "Script-Url"]
    for path in "/", site.scene:
        status, page = site.visitor().request(path, None, dict.fromkeys(names, prefix))
        assert status == 200 and "elsewhere" not in page + site.visitor().get(path)


@pytest.mark.parametrize(
    "path, field, value",
    [
        ("/accounts/login/", "username", COMBINING_MARKS),
        ("/accounts/signup/", "username", COMBINING_MARKS),
        ("/accounts/signup/", "email", f"a@{COMBINING_MARKS}"),
        ("/accounts/reset/", "email", f"a@{COMBINING_MARKS}"),
    ],
    ids=["login", "signup", "signup email", "reset"],
)
def test_length_is_checked_before_normalization(site, path, field, value):
    status, page = post_body(site, FORM, urlencode({field: value}).encode(), path)
    assert status == 422 and "Ensure this value has at most" in page


NAMED = 'Content-Disposition: form-data; name="a"'


@pytest.mark.parametrize(
    "part_headers, expected_status",
    [
        ([NAMED] * 3_000, 422),
        ([f'{NAMED}; filename="año; *1*.png"'], 422),
        (["Content-Disposition: form-data"] * 30_000, 400),
        ([f'{NAMED}; filename=""', ""] * 2_000, 400),
        ([f'{NAMED}; x="{";" * 900}"'], 400),
        ([f'{NAMED}; filename="a"\r\nContent-Transfer-Encoding:\x1f BASE64'], 400),
        ([f"{NAMED}; filename*=unknown''%41"], 400),
    ],
    ids=["full", "file", "nameless", "empty", "separators", "base64", "codec"],
)
def test_multipart_bodies_are_bounded(site, part_headers, expected_status):
    body = build_multipart(*part_headers)
    assert post_body(site, MULTIPART, body)[0] == expected_status


@pytest.mark.parametrize(
    "content_type, expected_status",
    [
        (f"{FORM}; charset=UTF-8", 422),
        (f"{FORM}; charset=punycode", 400),
        (f'{FORM}; x="{";" * 15_000}"', 400),
        (f"{MULTIPART}; x*=unknown''%41", 400),
        (f"{MULTIPART}; \xf1=1", 400),
    ],
    ids=["utf-8", "punycode", "separators", "codec", "non-ascii"],
)
def test_the_content_type_is_bounded(site, content_type, expected_status):
    assert post_body(site, content_type, b"a=1")[0] == expected_status


def test_long_language_preferences_work_and_are_not_cached(site):
    def get_page(headers):
        return site.visitor().request("/accounts/login/", None, headers)[1]

    get_page({"Accept-Language": "en"})
    before = get_resident_megabytes(site.process)
    for number in range(60):
        header = f"de,en-GB;q=0.9,x-{number}" + ",aa;q=0" * 2_000
        assert 'html lang="en"' in get_page({"Accept-Language": header})
        cookie = f"django_language=es-{number}" + "-a" * 7_000
        assert 'html lang="es"' in get_page({"Cookie": cookie})
    assert get_resident_megabytes(site.process) - before < 8


def test_head_returns_the_headers_and_no_body(site):
    gm = site.visitor("demo-dj")
    static_root = re.search(r"/static/\w+/", gm.get("/"))[0]
    player = SimpleNamespace(visitor=gm, form=gm.get_hidden_fields(site.scene))
    page = upload(player, f"{site.scene}picture/", picture=build_blank_png(64))[1]
    picture = re.search(r"!\[[^]]*\]\(([^)]+)\)</textarea>", page)[1]
    headers = {"Connection": "close", "Cookie": gm.cookie_header}
    for file in site.directory.glob("data/uploads/**/*.webp"):
        file.write_bytes(bytes(300_000))
    log = f"{site.campaign}dice-log.jsonl"
    for path in picture, log, site.scene, f"{static_root}css/base.css":
        request = build_request(path, headers, method="HEAD")
        response = read_until_closed(open_connection(site, request))
        head, _separator, body = response.partition(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200") and body == b""
        assert (b"Content-Length: 300000" in head) == (path == picture)
    assert get_status(site, picture, method="head") == 400


def test_pipelined_requests_are_answered_in_order(site):
    requests = [
        build_request(site.scene),
        build_request("/healthz"),
        build_request("/accounts/login/", body=b"a=1", method="POST"),
        build_request("/nowhere/", {"Connection": "close"}),
    ]
    responses = read_until_closed(open_connection(site, b"".join(requests)))
    assert re.findall(rb"HTTP/1.1 (\d+)", responses) == [b"200", b"200", b"403", b"404"]
    assert responses.index(b"</html>") < responses.index(b"\r\n\r\nok\n")


@pytest.mark.parametrize(
    "headers, expected_status",
    [({}, 101), ({"X-Note": "a\x0bCookie: b=c"}, 400), ({"X-\xf1": "a"}, 400)],
)
def test_a_handshake_cannot_smuggle_a_header(site, headers, expected_status):
    status = get_status(site, f"{site.scene}live/", HANDSHAKE | headers)
    assert status == expected_status


def test_a_socket_that_sends_endless_empty_fragments_is_closed(site):
    first_fragment, continuation = b"\x01\x80mask", b"\x00\x80mask"
    connection = site.visitor().watch(site.scene).sock
    # A timeout here fails the test.
    with suppress(ConnectionError):
        connection.sendall(first_fragment + continuation * 200_000)
        read_until_closed(connection)
    assert site.visitor().get("/healthz")
