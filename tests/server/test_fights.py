"""Deadlines, simultaneous attacks and the dashboard's socket, on a real server."""
import json
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from threading import Barrier

import pytest

from tests.server.test_sockets import can_watch


@pytest.fixture
def site(site):
    return site.add_demo().start()


def read_entries(visitor, campaign):
    lines = visitor.get(f"{campaign}dice-log.jsonl").splitlines()
    return [json.loads(json.loads(line)["body"]) for line in lines]


def get_options(page, name):
    """The values of a form's tick boxes, by their labels."""
    boxes = re.findall(rf'name="{name}" value="(\w+)"[^>]*> ([^<]+)<', page)
    return {label: value for value, label in boxes}


def test_a_deadline_survives_a_crash_fires_once_and_is_pushed(site):
    gm, call = site.visitor("demo-dj"), f"{site.scene}call/"
    crew = get_options(gm.get(call), "characters")
    request = {"is_call": "", "way": "ask", "pick": "aptitude:vigor"}
    outcomes = dict.fromkeys(["outcome_success", "outcome_failure"], "Tarde, {nombre}")
    gm.submit(call, characters=crew["Sexta"], within="10 s", **request, **outcomes)

    site.stop()
    watcher = site.start().visitor().watch(site.scene)
    assert "Tarde" not in gm.get(site.scene)
    while "Tarde, Sexta" not in watcher.recv():
        pass

    # Deadlines fire in order, so once a later one has, the first had its second chance.
    site.stop()
    watcher = site.start().visitor().watch(site.scene)
    gm.submit(
        call, characters=crew["Iria Valdemar"], within="1 s", **request, **outcomes
    )
    while "Tarde, Iria" not in watcher.recv():
        pass
    late = [
        e for e in read_entries(gm, site.campaign) if e.get("stand_in") == "deadline"
    ]
    assert [entry["character"]["name"] for entry in late] == ["Sexta", "Iria Valdemar"]


def link_to(page, text):
    return re.search(rf'href="(/[^"#?]+)[^>]*>\s*{text}', page)[1]


def test_two_simultaneous_attacks_on_one_target_both_count(site):
    gm = site.visitor("demo-dj")
    # When the demo's dice leave the GM a turn, the first link is to the dashboard.
    campaign = link_to(gm.get("/"), "Carga viva").removesuffix("gm/")
    sheet = link_to(gm.get(f"{campaign}preparation/"), "Guardia")
    guard = sheet.split("/")[2]
    editor = {k: unescape(v) for k, v in gm.get_hidden_fields(f"{sheet}edit/").items()}
    easy_and_tough = {"defence.total": 0, "defence.threshold": 99, "save": ""}
    gm.submit(f"{sheet}edit/", **editor, **easy_and_tough)

    # New characters in a new scene: the demo's own fight may have hurt anyone in it.
    players = [site.visitor(name) for name in ("demo-iria", "demo-tobias")]
    sheets = [
        player.submit(f"{campaign}characters/new/", action=f"{campaign}ready-made/2/")
        for player in players
    ]
    party = [re.search(r"/characters/(\w+)/sheet/edit/", page)[1] for page in sheets]
    page = gm.submit(f"{campaign}scenes/new/", title="Riña", audience="everyone")
    scene = re.search(r'data-updates="(.*?)updates/"', page)[1]
    join = f"{scene}fight/join/"
    gm.submit(join, characters=party)
    gm.submit(join, **{f"{guard}-count": 1})
    together = Barrier(2)

    def send_attack(player):
        turn = re.search(r"/combatants/\w+/", player.get(scene))[0]
        form = player.get_hidden_fields(turn) | {"option.target": guard}
        together.wait(30)
        return player.request(turn, form | {"pick": "weapon::unarmed", "do": "finish"})[
            0
        ]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(send_attack, players)) == [200, 200]

    first, second = [
        [term["value"] for term in entry["report"]["steps"][-1]["terms"]]
        for entry in read_entries(gm, campaign)
        if entry["kind"] == "action" and entry["scene"] in scene
    ]
    # The later blow's damage has the earlier one's mark added to it.
    assert (first[1:], second[1:]) == ([], [1])
    assert 'id="condition.wounds" name="condition.wounds" value="2"' in gm.get(
        f"{sheet}edit/"
    )


def test_a_campaigns_socket_is_for_its_table_only(site):
    watchers = {
        name
        for name in [*site.passwords, None]
        if can_watch(site.visitor(name), site.campaign)
    }
    assert watchers == site.passwords.keys() - {"demo-aspirante"}
