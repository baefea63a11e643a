"""Times an import, an export and an EPUB: `python -m benchmarks.moving [POSTS...]`."""
import json
import secrets
import statistics
import subprocess
import sys
import time
from itertools import count, cycle
from pathlib import Path
from typing import Any, Callable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.measuring import create_site, print_row
from games.core import dice_chain as chain
from tests.live_site import COMMAND, Visitor

SIZES = (10_000, 100_000)
SAMPLE_POSTS = 100
ITEMS, LOG = "items.jsonl", "dice-log.jsonl"
Values = dict[str, Any]


class Log:
    """An exported log, that goes on with copies of its own rolls."""

    def __init__(self, content: bytes) -> None:
        self.entries = [json.loads(line) for line in content.splitlines()]
        self._secret = secrets.token_hex(32)
        self.add(self.body(0) | {"kind": chain.RESUMED})

    def body(self, seq: int) -> Values:
        return json.loads(self.entries[seq]["body"])

    def add(self, body: Values) -> int:
        dice = [
            [sides, chain.compute_face(self._secret, body["nonce"], index, sides)]
            for index, (sides, _face) in enumerate(body["dice"])
        ]
        text = json.dumps(body | {"secret": self._secret, "dice": dice})
        self._secret = secrets.token_hex(32)
        links = {
            "seq": len(self.entries),
            "prev": self.entries[-1]["hash"],
            "digest": chain.compute_digest(text),
            "commit": chain.compute_commitment(self._secret),
        }
        self.entries.append(links | {"hash": chain.compute_hash(**links), "body": text})
        return links["seq"]


def extend_items(items: list[Values], log: Log, posts: int) -> Iterator[Values]:
    """The last scene, repeated until the campaign has that many posts."""
    yield from items
    posts -= sum("post" in item for item in items)
    scene = [item for item in items if item["scene"] == items[-1]["scene"]]
    for position, item in zip(count(items[-1]["position"] + 1), cycle(scene)):
        if posts <= 0:
            return
        copy = item | {"position": position, "awaits": []}
        if card := item.get("card"):
            copy["card"] = card | {"entries": [log.add(log.body(card["entries"][0]))]}
        else:
            posts -= 1
        yield copy


def build_large_export(sample: Path, path: Path, posts: int) -> None:
    """Playing that many posts would take many minutes."""
    with ZipFile(sample) as small, ZipFile(path, "w", ZIP_DEFLATED) as large:
        for name in set(small.namelist()) - {ITEMS, LOG}:
            large.writestr(name, small.read(name))
        items = [json.loads(line) for line in small.read(ITEMS).splitlines()]
        log = Log(small.read(LOG))
        for name, lines in (ITEMS, extend_items(items, log, posts)), (LOG, log.entries):
            with large.open(name, "w", force_zip64=True) as file:
                for line in lines:
                    file.write(f"{json.dumps(line)}\n".encode())


def get_megabytes(is_selected: Callable[[int, int], bool]) -> float:
    """Resident now, in the largest process whose id and parent's id are wanted."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = (map(int, line.split()) for line in listing.splitlines())
    return max((kb for pid, up, kb in rows if is_selected(pid, up)), default=0) / 1024


class Bench:
    def __init__(self, site: Any) -> None:
        self.site = site
        self.gm: Visitor = site.visitor("demo-dj")
        self.player: Visitor = site.visitor("demo-iria")

    def _watch(self, is_running: Callable[[], bool], pid: int = 0) -> list[str]:
        """The work is in the process `pid`, or in a child of the server's."""
        start, peak, pages = time.perf_counter(), 0.0, []
        server = self.site.process.pid
        while is_running():
            asked = time.perf_counter()
            self.player.get(f"{self.site.scene}?unkept={asked}")
            pages.append(time.perf_counter() - asked)
            peak = max(peak, get_megabytes(lambda own, up: own == pid or up == server))
            time.sleep(0.1)
        return [
            f"{time.perf_counter() - start:,.1f} s",
            f"{peak:.0f} MB" if peak else "",
            f"{statistics.median(pages) * 1000:.0f} ms",
        ]

    def measure_idle(self) -> list[str]:
        left = iter(range(20, -1, -1))
        return ["", *self._watch(lambda: next(left) > 0)[1:]]

    def measure_import(self, path: Path) -> tuple[str, list[str]]:
        command = [str(COMMAND), "import", str(path), "--gm", "demo-dj"]
        with subprocess.Popen(
            command, env=self.site.environment, stdout=subprocess.PIPE, text=True
        ) as process:
            figures = self._watch(lambda: process.poll() is None, process.pid)
            output = process.communicate()[0]
        assert process.returncode == 0
        return output.split()[-1], figures

    def measure_job(self, path: str, **fields: str) -> list[str]:
        page = self.gm.submit(f"{self.site.campaign}publishing/", action=path, **fields)
        # The footer's form knows which page it is on.
        address = page.partition('name="next" value="')[2].partition('"')[0]
        figures = self._watch(lambda: "<progress" in self.gm.get(address))
        assert f"{address}file" in self.gm.get(address)
        return figures


def measure(site: Any, posts: int) -> Iterator[list[str]]:
    sample, large = site.directory / "sample.zip", site.directory / "large.zip"
    site.add_demo(SAMPLE_POSTS).run("export", site.campaign, sample).check_returncode()
    build_large_export(sample, large, posts)
    bench = Bench(site.start())
    yield ["None", *bench.measure_idle()]
    campaign, figures = bench.measure_import(large)
    yield ["Import", *figures]
    yield ["Export", *bench.measure_job(f"{campaign}export/")]
    yield [
        "EPUB",
        *bench.measure_job(f"{campaign}book/", format="epub", with_rolls="on"),
    ]


def main(sizes: tuple[int, ...] = SIZES) -> None:
    header = ["Posts", "Work", "Time", "Peak memory", "Median scene page meanwhile"]
    print_row(header, is_header=True)
    for posts in sizes:
        with create_site() as site:
            for row in measure(site, posts):
                print_row([f"{posts:,}", *row])


if __name__ == "__main__":
    main(tuple(map(int, sys.argv[1:])) or SIZES)
