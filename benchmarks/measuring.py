"""Clients light enough to leave the processor to the server, on loopback only."""
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Callable, Iterator, Sequence
from urllib.parse import urlencode

from tests.live_site import LiveSite

CLIENTS = 4
SECONDS = 5
REPEATS = 60
PROSE = "—No me gusta este silencio —dice, y *nadie* le lleva la contraria. " * 18
_TOKEN = "t" * 64


class Client:
    """One kept-alive connection."""

    def __init__(self, port: int, session: str = "") -> None:
        self.port, self.session = port, session
        self._connection = HTTPConnection("127.0.0.1", port, timeout=60)

    def clone(self) -> "Client":
        return Client(self.port, self.session)

    def _send_request(
        self, method: str, path: str, body: str | None, **headers: str
    ) -> str:
        if self.session:
            headers["Cookie"] = f"sessionid={self.session}; csrftoken={_TOKEN}"
        self._connection.request(method, path, body, headers)
        response = self._connection.getresponse()
        text = response.read().decode()
        if response.status >= 400:
            raise RuntimeError(f"{path}: {response.status} {text[-2000:]}")
        self.status = response.status
        return text

    def get(self, path: str) -> str:
        text = self._send_request("GET", path, None)
        if self.status != 200:
            raise RuntimeError(f"{path}: {self.status}")
        return text

    def post(self, path: str, **fields: Any) -> str:
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "HX-Request": "true",
        }
        body = urlencode(fields | {"csrfmiddlewaretoken": _TOKEN})
        return self._send_request("POST", path, body, **headers)


def log_in(site: LiveSite, username: str) -> Client:
    (session,) = re.findall(r"sessionid=(\w+)", site.visitor(username).cookie_header)
    return Client(site.port, session)


@contextmanager
def create_site(database_url: str = "") -> Iterator[LiveSite]:
    with TemporaryDirectory() as directory:
        site = LiveSite(Path(directory))
        site.environment["DATABASE_URL"] = database_url
        try:
            yield site
        finally:
            site.stop()


def measure_milliseconds(
    work: Callable[[], Any], repeats: int = REPEATS, before: Callable = lambda: None
) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def measure_pages_per_second(clients: list[Client], path: Callable[[], str]) -> float:
    def read(own: Client) -> int:
        pages = 0
        while time.perf_counter() < start + SECONDS:
            own.get(path())
            pages += 1
        return pages

    for client in clients:
        client.clone().get(path())
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        pages = sum(pool.map(read, [client.clone() for client in clients]))
    return pages / (time.perf_counter() - start)


def print_row(cells: Sequence[Any], is_header: bool = False) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if is_header:
        print("|---" * len(cells) + "|")
