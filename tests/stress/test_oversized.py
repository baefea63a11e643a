"""Too much of everything, at a server whose memory is capped."""
import resource
import socket
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.memory import get_peak_megabytes
from tests.services import TIMEOUT, wait_until
from tests.stress.crowd import create_crowd
from tests.stress.size import IS_FULL

SENDERS = 50 if IS_FULL else 8
# Threads' stacks count against the cap, though they are mostly never touched.
CAP, RESIDENT_CAP = 640 * 2**20, 200 * 2**20
MEGABYTE = b"x" * 2**20
HEAD = b"POST / HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def player(site):
    (player,) = create_crowd(site, 1)
    pid = site.start().process.pid
    resource.prlimit(pid, resource.RLIMIT_DATA, (CAP, CAP))
    yield player
    assert player.post("Sigo aquí")[0] == 200
    peak = get_peak_megabytes(site.process)
    print(f"peak {peak:.0f} MB")
    assert peak * 2**20 < RESIDENT_CAP


def is_cut_off(connection, opening):
    """Sends a gigabyte, for as long as the server listens."""
    with connection:
        try:
            connection.sendall(opening)
            for _ in range(1024):
                connection.sendall(MEGABYTE)
        except ConnectionError:
            return True
    return False


def test_endless_bodies_headers_and_frames_are_cut_off(site, player):
    def request(opening):
        address = "127.0.0.1", site.port
        return is_cut_off(socket.create_connection(address, TIMEOUT), opening)

    def send_frame(_number):
        watcher = player.visitor.watch(site.scene)
        opening = b"\x82\xff" + (2**30).to_bytes(8, "big") + b"mask"
        return is_cut_off(watcher.sock, opening)

    openings = [
        HEAD + b"Content-Length: 1073741824\r\n\r\n",
        HEAD + b"Transfer-Encoding: chunked\r\n\r\n40000000\r\n",
        HEAD + b"Transfer-Encoding: chunked\r\n\r\n1;",
        HEAD + b"Cookie: ",
    ]
    with ThreadPoolExecutor(SENDERS) as pool:
        assert all(pool.map(request, openings * SENDERS))
        assert all(pool.map(send_frame, range(SENDERS)))


def upload(player, path, **files):
    files = {name: SimpleUploadedFile(name, data) for name, data in files.items()}
    body = encode_multipart(BOUNDARY, player.form | files)
    return player.visitor.request(path, body, {"Content-Type": MULTIPART_CONTENT})


def build_blank_png(side):
    def build_chunk(kind, data):
        checksum = struct.pack(">I", zlib.crc32(kind + data))
        return struct.pack(">I", len(data)) + kind + data + checksum

    head = build_chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    pixels = build_chunk(b"IDAT", zlib.compress(bytes((side // 8 + 1) * side), 1))
    return b"\x89PNG\r\n\x1a\n" + head + pixels + build_chunk(b"IEND", b"")


def test_small_files_that_unpack_to_huge_ones_are_refused(site, player):
    pictures = f"{site.scene}picture/"
    assert upload(player, pictures, picture=build_blank_png(64))[0] == 200
    for side in (8_200, 32_000):
        assert upload(player, pictures, picture=build_blank_png(side))[0] == 422

    bomb = BytesIO()
    with ZipFile(bomb, "w", ZIP_DEFLATED) as archive:
        with archive.open("manifest.json", "w") as manifest:
            for _ in range(1024 if IS_FULL else 256):
                manifest.write(MEGABYTE)
    assert upload(player, "/campaigns/import/", file=bomb.getvalue())[0] == 200
    job = player.visitor.last_path
    wait_until(lambda: 'class="error"' in player.visitor.get(job))

    many = {f"file{number}": b"x" for number in range(5_000)}
    assert upload(player, pictures, **many)[0] == 400
    assert "MemoryError" not in site.take_errors()


def connect(site, player, method, path, headers=()):
    connection = HTTPConnection("127.0.0.1", site.port, timeout=4 * TIMEOUT)
    connection.putrequest(method, path)
    for header in [("Cookie", player.visitor.cookie_header), *headers]:
        connection.putheader(*header)
    connection.endheaders()
    return connection


def test_the_largest_bodies_wait_for_their_turn_on_disk(site, player):
    picture = SimpleUploadedFile("picture", MEGABYTE * 11)
    body = encode_multipart(BOUNDARY, player.form | {"picture": picture})
    headers = ("Content-Type", MULTIPART_CONTENT), ("Content-Length", len(body))
    path = f"{site.scene}picture/"
    senders = [connect(site, player, "POST", path, headers) for _ in range(40)]
    for part in body[:-1], body[-1:]:
        for sender in senders:
            sender.send(part)
    assert {sender.getresponse().status for sender in senders} == {422}


def test_a_download_is_read_from_disk_as_slowly_as_it_is_taken(site, player):
    visitor, size = player.visitor, 300 * 2**20
    assert player.post("Érase una vez")[0] == 200
    visitor.submit(f"{site.campaign}book/", format="epub")
    path = f"{visitor.last_path}file"
    wait_until(lambda: visitor.request(path)[0] == 200)
    (book,) = site.directory.glob("data/jobs/*/file")
    with book.open("wb") as file:
        file.truncate(size)

    patient, *others = [connect(site, player, "GET", path) for _ in range(12)]
    stalled = [reader.getresponse() for reader in others]
    assert player.post("Nadie ocupa un hilo")[0] == 200
    download = patient.getresponse()
    assert sum(map(len, iter(lambda: download.read(2**20), b""))) == size

    for response, reader in zip(stalled, others):
        response.close()
        reader.close()
    open_files = Path(f"/proc/{site.process.pid}/fd")
    wait_until(lambda: book not in map(Path.resolve, open_files.iterdir()), OSError)
