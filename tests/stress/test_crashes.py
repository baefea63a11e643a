"""Players write while the server, Redis and PostgreSQL are killed under them."""
import random
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Semaphore

from tests.services import TIMEOUT, wait_until
from tests.stress.crowd import create_crowd, record_of
from tests.stress.size import IS_FULL

PLAYERS, KILLS, RESTARTS = (50, 20, 3) if IS_FULL else (12, 2, 1)

# The page's items, against those of a fresh page that starts where it does.
IS_FRESH = """async () => {
  const start = document.getElementById("timeline").dataset.start;
  const answer = await fetch(`${location.pathname}updates/?from=${start}`);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  const items = (page) =>
    [...page.querySelectorAll("#items > *")].map((e) => e.outerHTML);
  return items(fresh).join() === items(document).join();
}"""


def play(player, name, acknowledged):
    """Sends the same form until it is acknowledged, as a person would."""
    for send in (player.post, player.roll):
        wait_until(lambda: send(name)[0] == 200, OSError, HTTPException)
        acknowledged.release()


def test_nothing_acknowledged_is_lost_or_doubled(any_site, request, browser):
    site, chance = any_site, random.Random(0)
    players, victims = create_crowd(site, PLAYERS), [site] * KILLS
    if "REDIS_URL" in site.environment:
        victims += [*map(request.getfixturevalue, ["redis", "postgres"])] * RESTARTS
    chance.shuffle(victims)
    site.start()
    page, sent = browser.new_page(), []

    for turn, victim in enumerate(victims):
        # Opened anew, since a page stops growing at 200 items.
        page.goto(site.url + site.scene)
        page.wait_for_selector("[data-live=on]")
        names = [f"turn{turn}-player{number}-" for number in range(PLAYERS)]
        acknowledged = Semaphore(0)
        with ThreadPoolExecutor(PLAYERS) as pool:
            plays = [pool.submit(play, *p, acknowledged) for p in zip(players, names)]
            for _ in range(chance.randrange(1, PLAYERS)):
                assert acknowledged.acquire(timeout=TIMEOUT)
            victim.stop()
            victim.start()
        for each in plays:
            each.result()
        sent += names
        wait_until(lambda: page.evaluate(IS_FRESH))
        shown = page.inner_text("#items")
        assert [name for name in names if name not in shown] == []

    page.close()
    record = record_of(site, players[0])
    assert record.posts == record.rolls == sorted(sent)
    print(f"{len(victims)} faults, {len(sent)} posts and as many rolls")
    assert "IntegrityError" not in site.take_errors()
