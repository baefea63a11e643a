"""What Hipernova is measured against, each under one Daphne process."""
import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Iterator, NamedTuple

from benchmarks.measuring import Client
from tests.services import find_free_port, wait_until

ROOT = Path(__file__).parent.parent
_ENVIRONMENT = Path(sys.prefix) / "machina"


@contextmanager
def run_daphne(programs: Path, application: str, environment: dict) -> Iterator[tuple]:
    """Its port and its process."""
    port = find_free_port()
    command = [programs / "daphne", "-v0", "-b127.0.0.1", f"-p{port}", application]
    with subprocess.Popen([*map(str, command)], env=environment, cwd=ROOT) as process:
        try:
            wait_until(lambda: socket.create_connection(("127.0.0.1", port)), OSError)
            yield port, process
        finally:
            process.kill()


class Machina(NamedTuple):
    players: list[Client]
    topic: str
    reply: str


@contextmanager
def run_machina(texts: list[str], database_url: str) -> Iterator[Machina]:
    programs = _ENVIRONMENT / "bin"
    if not (programs / "daphne").exists():
        subprocess.run([sys.executable, "-m", "venv", _ENVIRONMENT], check=True)
        needs = ROOT / "benchmarks/rival/requirements.txt"
        subprocess.run([programs / "pip", "install", "-qr", needs], check=True)
    with TemporaryDirectory() as directory:
        environment = {
            "PATH": os.environ["PATH"],
            "DJANGO_SETTINGS_MODULE": "benchmarks.rival.settings",
            "DATABASE_URL": database_url,
            "DIRECTORY": directory,
        }
        topic, reply, *sessions = subprocess.check_output(
            [programs / "python", "-m", "benchmarks.rival.seed"],
            input=json.dumps(texts),
            env=environment,
            cwd=ROOT,
            text=True,
        ).split()
        with run_daphne(programs, "benchmarks.rival.asgi:application", environment) as (
            port,
            _,
        ):
            yield Machina([Client(port, each) for each in sessions], topic, reply)
