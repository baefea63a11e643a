"""Twisted's and Daphne's protocols, with limits on all that they buffer."""
import asyncio
from contextlib import ExitStack
from http import HTTPStatus
from io import BytesIO
from typing import IO, Any

from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.web.http import HTTPChannel

from hipernova_site.clients import get_client_address
from hipernova_site.server.capacity import BODY_BYTES, REQUESTS, CapacityExceeded
from hipernova_site.server.validation import InvalidRequest, validate_head

WRITE_TIMEOUT_SECONDS = 300
MAX_PIPELINED_BYTES = 16_384
# Pages send only pongs, about 100 KB in the 24 hours that a socket can last.
MAX_SOCKET_INPUT_BYTES = 2**20


class BoundedRequest(WebRequest):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._client_address = ""
        self._body_size = 0
        self._is_rejected = False
        self._resources = ExitStack()

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        forwarded_for = self.requestHeaders.getRawHeaders(b"x-forwarded-for", [b""])
        self._client_address = get_client_address(
            self.client.host, forwarded_for[-1].decode("latin-1")
        )
        if (length or 0) > settings.MAX_REQUEST_BYTES:
            return self._reject(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        try:
            self._resources.enter_context(REQUESTS.reserve(self._client_address))
        except CapacityExceeded:
            return self._reject(HTTPStatus.SERVICE_UNAVAILABLE)
        self._resources.callback(
            lambda: BODY_BYTES.release(self._client_address, self._body_size)
        )

    def handleContentChunk(self, data: bytes) -> None:
        if self._is_rejected:
            return
        if self._body_size + len(data) > settings.MAX_REQUEST_BYTES:
            return self._reject(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        try:
            BODY_BYTES.acquire(self._client_address, len(data))
        except CapacityExceeded:
            return self._reject(HTTPStatus.SERVICE_UNAVAILABLE)
        self._body_size += len(data)
        super().handleContentChunk(data)

    def requestReceived(self, method: bytes, target: bytes, version: bytes) -> None:
        if self._is_rejected:
            return
        try:
            validate_head(method, target, self.requestHeaders)
        except InvalidRequest:
            return self._reject(HTTPStatus.BAD_REQUEST)
        # Daphne would let any client set Django's script prefix.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        # Twisted takes the position for the length, and so does not parse the
        # form on the event loop. Django parses it, in a thread.
        self.content.seek(0)
        # What `detach` leaves is released here, as after a WebSocket upgrade.
        with self._resources:
            super().requestReceived(method, target, version)

    def detach(self) -> tuple[dict[str, Any], ExitStack]:
        """Return additions to the scope, and what to release after the application."""
        body: IO[bytes] = self._resources.enter_context(self.content)
        self.content: IO[bytes] = BytesIO()
        scope = {"body": body, "client_address": self._client_address}
        return scope, self._resources.pop_all()

    def handle_exception(self, exception: BaseException) -> None:
        if self._response_started:
            # Daphne would raise here, which ends its clean-up loop for good.
            self.transport.abortConnection()
        else:
            super().handle_exception(exception)

    def connectionLost(self, reason: Any) -> None:
        self._resources.close()
        super().connectionLost(reason)

    def _reject(self, status: HTTPStatus) -> None:
        self._is_rejected = True
        self.transport.write(
            f"HTTP/1.1 {status.value} {status.phrase}\r\n"
            "Content-Length: 0\r\nConnection: close\r\n\r\n".encode()
        )
        self.channel.loseConnection()


class BoundedChannel(HTTPChannel):
    """One connection. It handles one request at a time, at the client's read rate."""

    transport: Any

    def __init__(self) -> None:
        super().__init__()
        self._is_writable = asyncio.Event()
        self._is_writable.set()
        self._write_timeout: Any = None

    async def drain(self) -> None:
        """Wait until the write buffer has room or the connection has closed."""
        await self._is_writable.wait()

    def pauseProducing(self) -> None:
        if self._is_writable.is_set():
            self._is_writable.clear()
            self._write_timeout = self.callLater(
                WRITE_TIMEOUT_SECONDS, self.transport.abortConnection
            )
        super().pauseProducing()

    def resumeProducing(self) -> None:
        self._wake_writer()
        super().resumeProducing()

    def connectionLost(self, reason: Any = None) -> None:
        self._wake_writer()
        super().connectionLost(reason)

    def _wake_writer(self) -> None:
        self._is_writable.set()
        if self._write_timeout and self._write_timeout.active():
            self._write_timeout.cancel()

    def allContentReceived(self) -> None:
        # In line mode, Twisted would start the packet's other requests concurrently.
        # It returns to line mode when this one is done.
        self.setRawMode()
        super().allContentReceived()

    def rawDataReceived(self, data: bytes) -> None:
        if self._handlingRequest:
            self._dataBuffer.append(data)
        else:
            super().rawDataReceived(data)

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)
        # Twisted omits this check while the write buffer is full.
        if sum(map(len, self._dataBuffer)) > MAX_PIPELINED_BYTES:
            self._networkProducer.pauseProducing()


class BoundedWebSocket(WebSocketProtocol):
    """Autobahn would buffer any number of empty fragments, or of replies to pings."""

    _input_size = 0

    def dataReceived(self, data: bytes) -> None:
        self._input_size += len(data)
        if self._input_size > MAX_SOCKET_INPUT_BYTES:
            self.dropConnection(abort=True)
        else:
            super().dataReceived(data)
