"""Runs Django's WSGI handler on a fixed thread pool, as an ASGI application.

Django's own ASGI handler opens a thread and a database connection for each request.

A streaming response is read one batch at a time, each on any thread of the pool, and
holds no thread while its client reads. So its iterator must not keep a cursor, a
transaction or an active translation across a `yield`.
"""
import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from http import HTTPStatus
from typing import Any, Callable, Sequence
from weakref import WeakValueDictionary

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from hipernova_site.server.capacity import STREAMS, CapacityExceeded
from hipernova_site.server.validation import InvalidRequest, validate_multipart

BATCH_BYTES = 64 * 1024
# A request waits behind at most this many of any one other client's.
MAX_SCHEDULED_PER_CLIENT = 2 * settings.REQUEST_THREADS

_handler = WSGIHandler()
_pool = ThreadPoolExecutor(settings.REQUEST_THREADS, thread_name_prefix="request")
# An upload waits for a picture worker, and must not hold up the pages meanwhile.
_upload_pool = ThreadPoolExecutor(settings.UPLOAD_THREADS, thread_name_prefix="upload")
_semaphores: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()


class _Response:
    """Django's response to `scope`, with the current batch of its body in `batch`.

    The constructor and the methods block, so they run on the pool.
    """

    def __init__(self, scope: Any) -> None:
        environ: Any = build_environ(scope, scope["body"])
        if settings.IS_HTTPS:
            # X-Forwarded-Proto overrides this, if the proxy sends it.
            environ["wsgi.url_scheme"] = "https"
        validate_multipart(environ.get("CONTENT_TYPE", ""), scope["body"])
        self._response: Any = _handler(environ, self._start_response)
        self.has_length = self._response.has_header("Content-Length")
        self._chunks = iter(() if scope["method"] == "HEAD" else self._response)
        self.read_batch()

    def _start_response(self, status: str, headers: Sequence[tuple[str, str]]) -> None:
        self.status = int(status.split()[0])
        self.headers = [
            (name.encode("latin-1"), value.strip().encode("latin-1"))
            for name, value in headers
        ]

    def read_batch(self) -> None:
        batch, self.has_more = bytearray(), False
        try:
            for chunk in self._chunks:
                batch += chunk
                if self._response.streaming and len(batch) >= BATCH_BYTES:
                    self.has_more = True
                    break
        finally:
            if not self.has_more:
                self.close()
        self.batch = bytes(batch)

    def close(self) -> None:
        self._response.close()


async def _run_on_pool(client: str, function: Callable, *args: Any) -> Any:
    semaphore = asyncio.Semaphore(MAX_SCHEDULED_PER_CLIENT)
    async with _semaphores.setdefault(client, semaphore):
        return await asyncio.get_running_loop().run_in_executor(_pool, function, *args)


async def _create_response(client: str, scope: Any) -> _Response:
    content_type = dict(scope["headers"]).get(b"content-type", b"")
    if content_type.lower().startswith(b"multipart/"):
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_upload_pool, _Response, scope)
    return await _run_on_pool(client, _Response, scope)


async def _send_response(client: str, response: _Response, send: Callable) -> None:
    start = {"status": response.status, "headers": response.headers}
    await send({"type": "http.response.start", **start})
    while True:
        body = {"body": response.batch, "more_body": response.has_more}
        await send({"type": "http.response.body", **body})
        if not response.has_more:
            return
        await _run_on_pool(client, response.read_batch)


async def _send_error(status: HTTPStatus, message: str, send: Callable) -> None:
    headers = [(b"Content-Type", b"text/plain")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": message.encode()})


async def serve_http(scope: Any, receive: Callable, send: Callable) -> None:
    """`BoundedServer` adds the request's `body` and `client_address` to `scope`."""
    client, response = scope["client_address"], None
    with suppress(ConnectionResetError):
        try:
            response = await _create_response(client, scope)
            is_generated = response.has_more and not response.has_length
            with STREAMS.reserve(client) if is_generated else nullcontext():
                await _send_response(client, response, send)
        except InvalidRequest as error:
            await _send_error(HTTPStatus.BAD_REQUEST, str(error), send)
        except CapacityExceeded:
            await _send_error(HTTPStatus.SERVICE_UNAVAILABLE, "", send)
    if response and response.has_more:
        await _run_on_pool(client, response.close)
