"""The installed command as a real process, and a small client for it."""
import os
import re
import subprocess
import sys
from copy import copy
from http.cookiejar import Cookie, CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import websocket

from tests.services import find_free_port

COMMAND = Path(sys.executable).with_name("hipernova")
TIMEOUT = 30


class LiveSite:
    command = COMMAND

    def __init__(self, directory):
        self.directory, self.port = directory, find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            "PATH": os.environ["PATH"],
            "PORT": str(self.port),
            "HIPERNOVA_DATA": str(directory / "data"),
            "HIPERNOVA_MIN_FREE_MB": "1",
        }
        self.process = None
        self._log = directory / "stderr.log"
        self._log.touch()

    def run(self, *arguments):
        return subprocess.run(
            [self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.directory,
            capture_output=True,
            encoding="utf-8",
        )

    def add_demo(self, posts=1):
        """`scene` gets `posts` posts. With none, the public cannot open it."""
        result = self.run("demo", "--posts", posts)
        assert result.returncode == 0, result.stderr
        self.passwords = dict(re.findall(r"^(demo-\S+) +(\S+)", result.stdout, re.M))
        self.campaign, self.scene = result.stdout.split()[-2:]
        return self

    def start(self, *arguments):
        return self.launch(*arguments).wait_until_ready()

    def launch(self, *arguments):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [self.command, *(arguments or ["serve"])],
                env=self.environment,
                cwd=self.directory,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        return self

    def wait_until_ready(self):
        # Printed in one write, once the port is open.
        self.greeting = self.process.stdout.read1().decode()
        assert self.greeting, self.read_errors()
        return self

    def stop(self):
        """Without warning, as a crash would."""
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def create_sibling(self):
        """Another process of the same site, on its own port."""
        sibling = copy(self)
        sibling.process, sibling.port = None, find_free_port()
        sibling.url = f"http://127.0.0.1:{sibling.port}"
        sibling.environment = self.environment | {"PORT": str(sibling.port)}
        return sibling

    def run_python(self, code):
        """What `code` prints, in a process of the site's."""
        result = self.run("shell", "--command", code)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def read_errors(self):
        return self._log.read_text()

    def take_errors(self):
        """For a test that expects some. Otherwise the `site` fixture fails it."""
        errors = self.read_errors()
        self._log.write_text("")
        return errors

    def visitor(self, username=None):
        visitor = Visitor(self.url)
        if username:
            login = {"username": username, "password": self.passwords[username]}
            visitor.submit("/accounts/login/", **login)
        return visitor


class Visitor:
    def __init__(self, url, *handlers):
        self.url, self.cookies = url, CookieJar()
        self.headers, self.timeout = {}, TIMEOUT
        self._opener = build_opener(
            ProxyHandler({}), HTTPCookieProcessor(self.cookies), *handlers
        )

    def request(self, path, data=None, headers=()):
        body = urlencode(data, doseq=True).encode() if isinstance(data, dict) else data
        request = Request(self.url + path, body, self.headers | dict(headers))
        try:
            with self._opener.open(request, timeout=self.timeout) as response:
                self.last_path = response.url.removeprefix(self.url)
                return response.status, response.read().decode(errors="replace")
        except HTTPError as error:
            return error.code, error.read().decode()

    def get(self, path):
        status, text = self.request(path)
        assert status == 200, path
        return text

    def get_hidden_fields(self, path):
        pattern = r'<input type="hidden" name="(\w+)" value="([^"]*)"'
        return dict(re.findall(pattern, self.get(path).partition("<footer>")[0]))

    def submit(self, path, *, action=None, **fields):
        """Send a form with the hidden fields of the page at `path`."""
        status, text = self.request(
            action or path, self.get_hidden_fields(path) | fields
        )
        assert status == 200, text
        return text

    def set_cookie(self, name, value):
        place = "127.0.0.1", False, False, "/", True
        rest = False, None, True, None, None, {}
        self.cookies.set_cookie(Cookie(0, name, value, None, False, *place, *rest))

    @property
    def cookie_header(self):
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.cookies)

    def watch(self, scene_path, origin=None, **options):
        return websocket.create_connection(
            f"{self.url.replace('http', 'ws')}{scene_path}live/",
            origin=origin or self.url,
            cookie=self.cookie_header,
            timeout=TIMEOUT,
            http_no_proxy=["127.0.0.1", "localhost"],
            **options,
        )
