"""The server's files are stopped from growing, in the middle of a transaction."""
import resource
import sqlite3
from contextlib import closing

from tests.stress.crowd import create_crowd, record_of


def allow(site, size):
    limits = size, resource.RLIM_INFINITY
    resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_says_so_keeps_the_text_and_corrupts_nothing(site):
    player, reader = create_crowd(site, 2)
    site.start()
    allow(site, 2**20)
    saved = []
    for number in range(100):
        text = f"Capítulo {number}." + " Palabra tras palabra." * 100
        status, page = player.post(text, headers={})
        if status != 200:
            break
        saved.append(text)
    # With no room at all, so that what follows cannot fit in what was left.
    allow(site, 0)
    assert saved and status == 507
    assert "disco" in page or "disk" in page
    assert f"{text}</textarea>" in page
    status, fragment = player.post(text + " Y más.")
    assert status == 507 and player.form["csrfmiddlewaretoken"] in fragment
    assert player.roll("lost")[0] == 507
    assert saved[-1] in reader.visitor.get(site.scene)

    allow(site, resource.RLIM_INFINITY)
    assert player.post(text)[0] == player.roll("kept")[0] == 200
    record = record_of(site, player)
    assert (record.posts, record.rolls) == (sorted([*saved, text]), ["kept"])
    site.stop()
    with closing(
        sqlite3.connect(site.directory / "data/hipernova.sqlite3")
    ) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert "disk I/O error" in site.take_errors()
