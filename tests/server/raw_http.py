"""HTTP/1.1 on a plain socket, for what `urllib` would refuse to send or would hide."""
import socket
from http.client import HTTPResponse

from tests.live_site import TIMEOUT


def build_request(path="/", headers=(), body=b"", method="GET"):
    fields = {"Host": "localhost", "Content-Length": len(body), **dict(headers)}
    lines = [f"{name}: {value}\r\n" for name, value in fields.items()]
    return f"{method} {path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode("latin-1") + body


def open_connection(site, data):
    """Connect with a small receive buffer, and send `data`."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    connection.settimeout(TIMEOUT)
    connection.connect(("127.0.0.1", site.port))
    connection.sendall(data)
    return connection


def start_request(site, *args, **kwargs):
    """Return the response with its body unread. Closing it disconnects."""
    with open_connection(site, build_request(*args, **kwargs)) as connection:
        response = HTTPResponse(connection)
    response.begin()
    return response


def get_status(site, *args, **kwargs):
    with start_request(site, *args, **kwargs) as response:
        return response.status


def read_until_closed(connection):
    with connection, connection.makefile("rb") as stream:
        return stream.read()


def start_patched(site, setup_code):
    """Start the server after running `setup_code` in its process."""
    serve = "from django.core.management import call_command; call_command('serve')"
    code = f"{setup_code}\n{serve}"
    return site.start("shell", "--command", f"exec({code!r}, {{}})")
