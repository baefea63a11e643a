"""Each busy page on a site of 200 campaigns, and on one a tenth the size."""
import re
from itertools import count
from typing import Callable

from benchmarks import seeding
from benchmarks.measuring import create_site, log_in, measure_milliseconds, print_row
from tests.live_site import LiveSite
from tests.memory import get_resident_megabytes
from tests.services import Postgres

# The demo has two campaigns.
POSTS, COPIES = 2_000, (10, 100)


def _measure_times(site: LiveSite, fight: dict[str, str]) -> dict[str, float]:
    player, gm = log_in(site, "demo-iria"), log_in(site, "demo-dj")
    scene, campaign, nonces = site.scene, site.campaign, count()
    (voice,) = re.findall(
        r'type="hidden" name="voice" value="(\w+)"', player.get(scene)
    )
    form = {"voice": voice, "audience": "everyone", "pick": "aptitude:agility"}
    blow = {"do": "act", "pick": "weapon::unarmed", "option.target": fight["target"]}

    def allow_an_attack() -> None:
        (step,) = re.findall(r'name="step" value="(\d+)"', gm.get(fight["turn"]))
        gm.post(f"{fight['turn']}{step}/give/")
        blow["step"] = str(int(step) + 1)

    work: dict[str, Callable] = {
        "Home": lambda: player.get("/"),
        "Scene, drawn afresh": lambda: player.get(f"{scene}?unkept={next(nonces)}"),
        "Dashboard": lambda: gm.get(f"{campaign}gm/"),
        "Sheet": lambda: player.get(f"/characters/{voice}/sheet/"),
        "Dice log": lambda: player.get(f"{campaign}dice/"),
        "Search in a campaign": lambda: player.get(f"{campaign}search/?q=tormenta"),
        "Search in the archive": lambda: player.get("/archive/search/?q=tormenta"),
        "A roll from the sheet": lambda: player.post(
            f"{scene}check/", nonce=next(nonces), **form
        ),
    }
    times = {name: measure_milliseconds(work[name]) for name in work}
    times["An attack"] = measure_milliseconds(
        lambda: gm.post(fight["turn"], **blow), 30, allow_an_attack
    )
    return times


def _compare(name: str, create_database: Callable[[], str]) -> None:
    columns = []
    for copies in COPIES:
        with create_site(create_database()) as site:
            fight = seeding.ask(site.add_demo(POSTS), "sparring")
            seeding.ask(site, "multiply", copies - 1)
            site.start().visitor().get("/")
            idle = get_resident_megabytes(site.process)
            columns.append(_measure_times(site, fight) | {"Idle server (MB)": idle})
    small, large = columns
    for work in small:
        ratio = large[work] / small[work]
        print_row(
            [name, work, f"{small[work]:.1f}", f"{large[work]:.1f}", f"{ratio:.2f}"]
        )


def main() -> None:
    sizes = [f"{2 * copies} campaigns, {POSTS * copies:,} posts" for copies in COPIES]
    print_row(["Database", "Work (ms)", *sizes, "Ratio"], is_header=True)
    _compare("SQLite", lambda: "")
    with Postgres(durable=True) as postgres:
        _compare("PostgreSQL", postgres.create_database)
