from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.conf import settings

from hipernova_site.background import JOBS
from tests.services import TIMEOUT
from tests.stress.crowd import create_crowd
from tests.stress.size import IS_FULL

CLIENTS, ROUNDS = 500, 5 if IS_FULL else 1


def test_500_clients_at_once_get_no_error(any_site, request):
    site = any_site
    players, together = create_crowd(site, 10), Barrier(CLIENTS)
    site.start()

    def visit(number):
        player, stranger = players[number // 10 % 10], site.visitor()
        stranger.timeout = player.visitor.timeout
        kinds = [
            lambda turn: player.post(f"Cliente {number}, vuelta {turn}"),
            lambda turn: player.roll(f"client{number}-{turn}"),
            *[lambda turn: player.visitor.request(site.scene)] * 4,
            *[lambda turn: stranger.request(site.scene)] * 4,
        ]
        together.wait(TIMEOUT)
        return [kinds[number % 10](turn)[0] for turn in range(ROUNDS)]

    with ThreadPoolExecutor(CLIENTS) as pool:
        statuses = Counter(sum(pool.map(visit, range(CLIENTS)), []))
    assert statuses == {200: CLIENTS * ROUNDS}
    if "DATABASE_URL" in site.environment:
        ((connections,),) = request.getfixturevalue("postgres").query(
            "SELECT count(*) FROM pg_stat_activity WHERE datname LIKE 'site_%'"
        )
        # The main thread has one too.
        assert connections <= settings.REQUEST_THREADS + len(JOBS) + 1
