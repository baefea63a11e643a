"""What one account's heaviest work costs everyone else."""
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.measuring import create_site, log_in, print_row
from benchmarks.moving import SAMPLE_POSTS, build_large_export
from tests.memory import get_peak_megabytes
from tests.server.test_heavy_work import (
    DELETE_CAMPAIGN,
    build_maximal_png,
    upload_at_once,
)
from tests.services import Postgres
from tests.stress.crowd import create_crowd

PICTURE_COUNT = 8
POST_COUNT = 100_000
WAIT_FOR_PURGE = """
import time
from games.models import Campaign
while Campaign.objects.filter(is_deleted=True).exists(): time.sleep(1)
"""


def get_family_megabytes(process_id: int) -> float:
    """Return the resident memory of a process and its children."""
    command = f"ps -o rss= --pid {process_id} --ppid {process_id}".split()
    return sum(map(int, subprocess.check_output(command).split())) / 1024


def measure_pictures() -> list[str]:
    content, family_peak = build_maximal_png(), 0.0
    with create_site() as site, ThreadPoolExecutor(1) as pool:
        (player,) = create_crowd(site, 1)
        process_id, start = site.start().process.pid, time.perf_counter()
        uploads = pool.submit(upload_at_once, player, content, PICTURE_COUNT)
        while not uploads.done():
            family_peak = max(family_peak, get_family_megabytes(process_id))
            time.sleep(0.02)
        assert uploads.result() == [200] * PICTURE_COUNT
        return [
            f"{time.perf_counter() - start:.1f} s",
            f"{get_peak_megabytes(site.process):.0f} MB",
            f"{family_peak:.0f} MB",
        ]


def import_long_campaign(site: Any) -> str:
    sample, large = site.directory / "sample.zip", site.directory / "large.zip"
    site.add_demo(SAMPLE_POSTS).run("export", site.campaign, sample).check_returncode()
    build_large_export(sample, large, POST_COUNT)
    return site.run("import", large, "--gm", "demo-dj").stdout.split("/")[-2]


def measure_deletion(database_url: str) -> list[str]:
    """Time a page and a post of another campaign, once a second, until it is gone."""
    with create_site(database_url) as site, ThreadPoolExecutor(1) as pool:
        code = DELETE_CAMPAIGN.format(import_long_campaign(site)) + WAIT_FOR_PURGE
        gm = log_in(site.start(), "demo-dj")
        form = {"voice": "gm", "audience": "everyone"}
        gm.get(site.scene)
        gm.post(f"{site.scene}post/", **form, text="Amanece")
        start, read_times, write_times = time.perf_counter(), [], []
        deletion = pool.submit(site.run_python, code)
        while not deletion.done():
            before_read = time.perf_counter()
            gm.get(f"{site.scene}?uncached={before_read}")
            before_write = time.perf_counter()
            gm.post(f"{site.scene}post/", **form, text=str(before_write))
            read_times.append(before_write - before_read)
            write_times.append(time.perf_counter() - before_write)
            time.sleep(1)
        deletion.result()
        return [
            f"{time.perf_counter() - start:.0f} s",
            *(f"{max(times) * 1000:.0f} ms" for times in (read_times, write_times)),
        ]


def main() -> None:
    header = ["Pictures at once", "Time", "Server's peak", "With its children"]
    print_row(header, is_header=True)
    print_row([PICTURE_COUNT, *measure_pictures()])
    print()
    print_row(["Database", "Deletion", "Slowest page", "Slowest write"], is_header=True)
    print_row(["SQLite", *measure_deletion("")])
    with Postgres(durable=True) as postgres:
        print_row(["PostgreSQL", *measure_deletion(postgres.create_database())])
