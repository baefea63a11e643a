"""A throwaway PostgreSQL and Redis on loopback, each a context manager with a `url`.

`python -m tests.services COMMAND...` runs a command with DATABASE_URL set to one.
"""
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import quote

import psycopg2
import redis

TIMEOUT = 60


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(attempt, *errors):
    """The first true result of `attempt`, which may raise `errors` until then."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        with suppress(*errors):
            if result := attempt():
                return result
        time.sleep(0.05)
    result = attempt()
    assert result, "It never happened"
    return result


class Service:
    # As root, the account to run as.
    user = None
    stop_signal = signal.SIGKILL
    environment = None

    def __init__(self):
        self.port, self.password = find_free_port(), secrets.token_hex(12)
        self.directory = Path(mkdtemp(prefix="hipernova-service-"))
        self.log = self.directory / "log"
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            print(self.log.read_text(), file=sys.stderr)
            self.__exit__()
            raise

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.directory)

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*map(str, self.command)],
                cwd=self.directory,
                env=self.environment,
                user=self.user,
                stdout=log,
                stderr=log,
            )
        self.wait_until_ready()
        return self

    def stop(self):
        """Without warning, as a crash would."""
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None


class Postgres(Service):
    """`durable` turns fsync on, as a benchmark needs."""

    user = "nobody" if os.geteuid() == 0 else None
    # An immediate shutdown. SIGKILL would leave its children running.
    stop_signal = signal.SIGQUIT

    def __init__(self, durable=False):
        super().__init__()
        self._server = f"postgres://hipernova:{self.password}@127.0.0.1:{self.port}"
        self.url = f"{self._server}/postgres"
        found = subprocess.check_output(["pg_config", "--bindir"], text=True)
        programs = Path(found.strip())
        (self.directory / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.directory, self.user)
            shutil.chown(self.directory / "password", self.user)
        options = "-D data -U hipernova -A scram-sha-256 --pwfile password --no-sync"
        subprocess.run(
            [programs / "initdb", *options.split(), "-E", "UTF8", "--locale=C.UTF-8"],
            cwd=self.directory,
            user=self.user,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        options = f"-D data -h 127.0.0.1 -p {self.port} -c fsync={durable}"
        self.command = [programs / "postgres", *options.split(), "-k", ""]

    def wait_until_ready(self):
        wait_until(lambda: self.query("SELECT 1"), psycopg2.OperationalError)

    def query(self, sql):
        with closing(psycopg2.connect(self.url)) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.description and cursor.fetchall()

    def create_database(self):
        """The URL of an empty database."""
        name = f"site_{secrets.token_hex(4)}"
        self.query(f"CREATE DATABASE {name}")
        return f"{self._server}/{name}"


class Redis(Service):
    def __init__(self):
        super().__init__()
        # Every test then covers a password that needs percent-encoding.
        self.password += "/@%41"
        self.url = f"redis://:{quote(self.password, safe='')}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {self.password}"
        self.command = ["redis-server", *options.split(), "--save", ""]

    def wait_until_ready(self):
        wait_until(self.client.ping, redis.ConnectionError)


if __name__ == "__main__":
    with Postgres() as postgres:
        environment = os.environ | {"DATABASE_URL": postgres.url}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
