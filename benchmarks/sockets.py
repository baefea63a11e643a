"""From sending a post until the last of 1,000 sockets has it."""
import os
import sys
from pathlib import Path
from typing import Any, Callable

import websocket

from benchmarks.forum import build_writer
from benchmarks.measuring import (
    PROSE,
    Client,
    create_site,
    log_in,
    measure_milliseconds,
    print_row,
)
from benchmarks.servers import run_daphne
from tests.memory import get_resident_megabytes
from tests.services import Redis

WATCHERS = 1_000


def _measure(name: str, server: Any, watch: Callable[[], Any], post: Callable) -> None:
    def post_and_receive() -> None:
        post()
        for socket in sockets:
            socket.recv_frame()

    sockets = [watch()]
    post_and_receive()
    before = get_resident_megabytes(server)
    sockets += [watch() for _ in range(WATCHERS - 1)]
    each = (get_resident_megabytes(server) - before) * 1024 / WATCHERS
    print_row(
        [name, f"{measure_milliseconds(post_and_receive, 15):.0f}", f"{each:.0f}"]
    )
    for socket in sockets:
        socket.shutdown()


def main() -> None:
    print_row(["Server", "ms", "KB a socket"], is_header=True)
    with Redis() as redis:
        for name, url in [("Hipernova", ""), ("Hipernova on Redis", redis.url)]:
            with create_site() as site:
                site.environment["REDIS_URL"] = url
                reader = site.add_demo(1).start().visitor()
                post = build_writer(log_in(site, "demo-iria"), site.scene)
                _measure(name, site.process, lambda: reader.watch(site.scene), post)
        environment = {"PATH": os.environ["PATH"], "REDIS_URL": redis.url}
        programs = Path(sys.executable).parent
        with run_daphne(
            programs, "benchmarks.rival.stock:application", environment
        ) as (
            port,
            stock,
        ):
            client, address = Client(port), f"ws://127.0.0.1:{port}/"
            _measure(
                "Stock consumer on `RedisChannelLayer`",
                stock,
                lambda: websocket.create_connection(
                    address, http_no_proxy=["127.0.0.1"]
                ),
                lambda: client.post("/", html=PROSE),
            )
