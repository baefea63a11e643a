"""Hipernova beside django-machina, on a thread of 10,000 posts."""
import re
from contextlib import contextmanager
from itertools import count
from random import Random
from threading import Event, Thread
from typing import Callable, Iterator

from benchmarks import seeding
from benchmarks.measuring import (
    CLIENTS,
    PROSE,
    Client,
    create_site,
    log_in,
    measure_milliseconds,
    measure_pages_per_second,
    print_row,
)
from benchmarks.servers import run_machina
from tests.services import Postgres

POSTS = 10_000
PAGE_SIZE = 25
_numbers, _random = count(), Random(0)


def build_writer(client: Client, scene: str) -> Callable[[], str]:
    (voice,) = re.findall(
        r'type="hidden" name="voice" value="(\w+)"', client.get(scene)
    )
    form = {"voice": voice, "audience": "everyone"}
    return lambda: client.post(f"{scene}post/", text=f"{PROSE}{next(_numbers)}", **form)


@contextmanager
def _post_in_background(post: Callable[[], object]) -> Iterator[None]:
    def post_repeatedly() -> None:
        while not is_over.wait(0.5):
            post()

    is_over, poster = Event(), Thread(target=post_repeatedly)
    poster.start()
    try:
        yield
    finally:
        is_over.set()
        poster.join()


def _measure_forum(
    players: list[Client],
    page: Callable[[int], str],
    archive: Callable[[int], str],
    post: Callable,
) -> dict[str, float]:
    """`page` and `archive` give the address of the page that starts at a post."""
    last = POSTS - PAGE_SIZE
    figures = {
        f"Player, {name} page (pages/s)": measure_pages_per_second(
            players, lambda: page(start)
        )
        for name, start in [("first", 0), ("middle", POSTS // 2), ("last", last)]
    }
    with _post_in_background(post):
        figures[
            "Player, random pages while another posts (pages/s)"
        ] = measure_pages_per_second(players, lambda: page(_random.randrange(last)))
    player = players[0].clone()
    readers = [Client(player.port)] * CLIENTS
    figures["Anonymous, archive page (pages/s)"] = measure_pages_per_second(
        readers, lambda: archive(0)
    )
    figures["One random page alone (ms)"] = measure_milliseconds(
        lambda: player.get(page(_random.randrange(last)))
    )
    figures["Saving a post (ms)"] = measure_milliseconds(post)
    return figures


def _compare(name: str, create_database: Callable[[], str]) -> None:
    with create_site(create_database()) as site:
        scene = seeding.ask(site.add_demo(POSTS), "long_scene")
        starts = [0, *scene["positions"][1:]]
        player = log_in(site.start(), "demo-iria")
        write = build_writer(log_in(site, "demo-tobias"), site.scene)
        watcher = site.visitor().watch(site.scene)

        def post_and_receive() -> None:
            write()
            watcher.recv()

        ours = _measure_forum(
            [player] * CLIENTS,
            lambda n: f"{site.scene}?from={starts[n]}",
            lambda n: f"{scene['chapter']}?from={starts[n]}",
            post_and_receive,
        )
    with run_machina(scene["texts"], create_database()) as forum:
        # Its read tracker fails when one account loads two pages at once.
        replier, *players = forum.players

        def get_page_url(number: int) -> str:
            return f"{forum.topic}?page={number // PAGE_SIZE + 1}"

        def send_reply() -> None:
            formset = {"attachment-TOTAL_FORMS": 0, "attachment-INITIAL_FORMS": 0}
            replier.post(forum.reply, subject="Diario", content=PROSE, **formset)
            if replier.status != 302:
                raise RuntimeError("The reply was not saved")

        theirs = _measure_forum(players, get_page_url, get_page_url, send_reply)
    for work in ours:
        ratio = ours[work] / theirs[work]
        print_row(
            [name, work, f"{ours[work]:.1f}", f"{theirs[work]:.1f}", f"{ratio:.2f}"]
        )


def main() -> None:
    print_row(["Database", "Work", "Hipernova", "machina", "Ratio"], is_header=True)
    _compare("SQLite", lambda: "")
    with Postgres(durable=True) as postgres:
        _compare("PostgreSQL", postgres.create_database)
