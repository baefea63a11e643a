"""A client that reads slowly, disconnects or floods costs the others nothing."""
import json
import sqlite3
import time
from contextlib import ExitStack, closing
from http.client import IncompleteRead
from select import select

import psycopg2
import pytest
import websocket

from games.models.dice import Entry
from tests.memory import get_resident_megabytes
from tests.server.raw_http import (
    build_request,
    get_status,
    open_connection,
    start_patched,
    start_request,
)
from tests.services import wait_until
from tests.stress.crowd import create_crowd

ENTRY_COUNT = 8_000
LOG_QUERIES = """
from django.db.backends.signals import connection_created
def log_query(execute, sql, *args):
    if "open_body" in sql:
        print(file=open("queries.log", "a"))
    return execute(sql, *args)
def add_wrapper(connection, **kwargs):
    connection.execute_wrappers = [log_query]
connection_created.connect(add_wrapper)
"""


def copy_last_entry():
    """Runs in the site's process. Each download then has 20 MB or more."""
    entry = Entry.objects.latest("seq")
    body = json.dumps(json.loads(entry.body) | {"reason": "x" * 2_500})
    shared = {"campaign_id": entry.campaign_id, "item_id": entry.item_id, "body": body}
    Entry.objects.bulk_create(
        Entry(seq=seq, **shared) for seq in range(entry.seq + 1, ENTRY_COUNT)
    )


def create_long_log(site, setup_code):
    (player,) = create_crowd(site, 1)
    start_patched(site, setup_code)
    assert player.roll("nonce")[0] == 200
    site.run_python(f"from {__name__} import copy_last_entry; copy_last_entry()")
    return player


def get_settled_query_count(site):
    def get_count_if_unchanged():
        count = len((site.directory / "queries.log").read_text())
        time.sleep(1)
        return count == len((site.directory / "queries.log").read_text()) and count

    return wait_until(get_count_if_unchanged)


def has_open_snapshot(site):
    if url := site.environment.get("DATABASE_URL"):
        with closing(psycopg2.connect(url)) as connection:
            cursor = connection.cursor()
            cursor.execute("SELECT 1 FROM pg_stat_activity WHERE state ~ 'in transac'")
            return bool(cursor.fetchall())
    with closing(
        sqlite3.connect(site.directory / "data/hipernova.sqlite3")
    ) as connection:
        return bool(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])


def get_headers(client_number):
    return {"X-Forwarded-For": f"192.0.2.{client_number}"}


def test_downloads_advance_only_as_their_clients_read(any_site):
    site = any_site
    player = create_long_log(site, LOG_QUERIES)
    log = f"{site.campaign}dice-log.jsonl"
    paths = [log, f"{site.campaign}dice-log.csv", "/accounts/download/"]
    cookie = {"Cookie": player.visitor.cookie_header}
    # More than there are threads.
    downloads = [
        start_request(site, path, cookie | get_headers(number))
        for number in range(3)
        for path in paths
    ]
    query_count = get_settled_query_count(site)
    assert query_count < len(downloads) * (ENTRY_COUNT / 200) / 2
    assert player.post("Hay hilos libres")[0] == 200
    assert not has_open_snapshot(site)

    for download in downloads[3:]:
        download.close()
    assert get_settled_query_count(site) == query_count

    json_lines, csv, account = (download.read() for download in downloads[:3])
    sequence = [json.loads(line)["seq"] for line in json_lines.splitlines()]
    assert sequence == list(range(ENTRY_COUNT))
    assert len(csv.splitlines()) == ENTRY_COUNT + 1
    assert len(json.loads(account)["rolls"]) >= ENTRY_COUNT - 2


def test_stalled_downloads_are_limited_and_time_out(site):
    setup_code = "from hipernova_site.server import capacity, protocols\n"
    setup_code += "capacity.STREAMS.per_client = 1; protocols.WRITE_TIMEOUT_SECONDS = 3"
    create_long_log(site, setup_code)
    log = f"{site.campaign}dice-log.jsonl"
    with start_request(site, log) as stalled:
        assert get_status(site, log) == 503
        assert get_status(site, log, get_headers(2)) == 200

        # The server cannot read these yet, and must not buffer them either.
        with open_connection(site, build_request(log, get_headers(3))) as flooder:
            before = get_resident_megabytes(site.process)
            flooder.settimeout(1)
            with pytest.raises((TimeoutError, ConnectionError)):
                for _megabyte in range(200):
                    flooder.sendall(bytes(2**20))
            assert get_resident_megabytes(site.process) - before < 30

        wait_until(lambda: get_status(site, log) == 200)
        with pytest.raises((IncompleteRead, ConnectionError)):
            stalled.read()


def test_a_download_that_fails_midway_is_aborted(site):
    setup_code = "from games.web.dice import views\n"
    setup_code += "views.log_chunks = lambda _: ('x' * (2**17 // n) for n in (1, 0))"
    create_crowd(site, 1)
    start_patched(site, setup_code)
    # The second shows that Daphne's clean-up loop survived the first.
    for _attempt in range(2):
        with start_request(site, f"{site.campaign}dice-log.jsonl") as download:
            with pytest.raises((IncompleteRead, ConnectionError)):
                download.read()
    assert site.take_errors().count("ZeroDivisionError") == 2


def test_each_client_has_its_own_share_of_requests_bodies_and_sockets(site):
    create_crowd(site, 1)
    start_patched(
        site,
        "from hipernova_site.server.capacity import *\n"
        "REQUESTS.per_client, REQUESTS.total = 2, 5\n"
        "BODY_BYTES.per_client, SOCKETS.per_client = 1_000, 1",
    )

    def expect_status(expected_status, client_number, body=b""):
        headers = get_headers(client_number)
        wait_until(
            lambda: get_status(site, "/healthz", headers, body) == expected_status
        )

    with ExitStack() as connections:

        def start_upload(client_number):
            request = build_request("/", get_headers(client_number), bytes(401))
            connections.enter_context(open_connection(site, request[:-1]))

        start_upload(1)
        expect_status(503, 1, bytes(601))
        expect_status(200, 1, bytes(600))
        expect_status(200, 2, bytes(1_000))
        start_upload(1)
        expect_status(503, 1)
        expect_status(200, 2)
        for client_number in 2, 3, 4:
            start_upload(client_number)
        expect_status(503, 5)
    expect_status(200, 1, bytes(1_000))

    with closing(site.visitor().watch(site.scene)):
        with pytest.raises(websocket.WebSocketBadStatusException):
            site.visitor().watch(site.scene)
        site.visitor().watch(site.scene, header=get_headers(2)).close()
    wait_until(
        lambda: site.visitor().watch(site.scene), websocket.WebSocketBadStatusException
    ).close()


def test_a_request_does_not_wait_behind_all_of_another_clients(site):
    start_patched(
        site,
        "import time; from django.core.signals import request_started\n"
        "def delay_request(**kwargs): time.sleep(0.1)\n"
        "request_started.connect(delay_request)",
    )
    flood = [
        open_connection(site, build_request("/healthz", get_headers(1)))
        for _ in range(200)
    ]
    with ExitStack() as connections:
        for connection in flood:
            connections.enter_context(connection)
        assert get_status(site, "/healthz", get_headers(2)) == 200
        answered, _writable, _failed = select(flood, [], [], 0)
    assert len(answered) < len(flood) / 2
