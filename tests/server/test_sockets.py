import json
import re

import pytest
from websocket import WebSocketBadStatusException


@pytest.fixture
def site(site):
    return site.add_demo().start()


def can_watch(visitor, scene, **options):
    try:
        visitor.watch(scene, **options).close()
    except WebSocketBadStatusException as refusal:
        assert refusal.status_code in (400, 403)
        return False
    return True


def send_post(site, visitor, text, **fields):
    fields = {"audience": "everyone", "voice": "gm", "text": text} | fields
    visitor.submit(site.scene, action=f"{site.scene}post/", **fields)


def test_a_socket_opens_for_exactly_those_who_read_its_scene(site):
    visitors = {name: site.visitor(name) for name in [*site.passwords, None]}
    links = re.findall(r'href="(/scenes/\w+/)', visitors["demo-dj"].get(site.campaign))
    answers = set()
    for scene in [*set(links), "/scenes/missing/", "/nowhere/"]:
        for visitor in visitors.values():
            reads = visitor.request(scene)[0] == 200
            assert can_watch(visitor, scene) == reads
            answers.add(reads)
    assert answers == {True, False}


def test_another_site_cannot_open_a_socket_with_our_cookies(site):
    gm = site.visitor("demo-dj")
    for origin in ("http://evil.example", "http://127.0.0.1:1", "null"):
        assert not can_watch(gm, site.scene, origin=origin)


def test_frames_skip_outsiders_and_carry_the_longest_post(site):
    gm = site.visitor("demo-dj")
    insider, outsider = gm.watch(site.scene), site.visitor().watch(site.scene)
    send_post(site, gm, "CASIOPEA", audience="gm")
    send_post(site, gm, "&" * 50_000, notes="&" * 50_000)
    assert "CASIOPEA" in insider.recv()
    assert json.loads(outsider.recv())["html"].count("&amp;") == 100_000


def test_logging_out_and_changing_the_password_close_the_sockets_concerned(site):
    phone, laptop, tablet = (site.visitor("demo-iria") for _ in range(3))
    sockets = [visitor.watch(site.scene) for visitor in (phone, laptop)]
    phone.submit("/accounts/", action="/accounts/logout/")
    assert sockets[0].recv() == ""
    send_post(site, site.visitor("demo-dj"), "Sigo aquí", expects_nobody="on")
    assert "Sigo aquí" in sockets[1].recv()
    new = dict.fromkeys(["new_password1", "new_password2"], "otra frase muy larga")
    tablet.submit(
        "/accounts/password/", old_password=site.passwords["demo-iria"], **new
    )
    assert sockets[1].recv() == ""


def test_an_oversized_frame_ends_its_socket_before_it_arrives(site):
    watcher = site.visitor().watch(site.scene)
    watcher.sock.sendall(b"\x81\xff" + (2**30).to_bytes(8, "big") + b"mask")
    with pytest.raises(ConnectionResetError):
        watcher.recv()
