"""Daphne's server, with the bounded protocols and with back-pressure on responses."""
import resource
from contextlib import suppress
from typing import Any, Callable

from daphne.server import Server

from hipernova_site.server.protocols import (
    BoundedChannel,
    BoundedRequest,
    BoundedWebSocket,
)

# Pages never send a frame. The limit on messages binds ours too, so it fits any post.
MAX_FRAME_BYTES = 1024
MAX_MESSAGE_BYTES = 2 * 2**20
# Twisted's own is 50, and every open page reconnects at once after a restart.
BACKLOG = 2048


class BoundedServer(Server):
    failure: str | None = None

    def __init__(self, application: Any, endpoint: str, on_listening: Callable) -> None:
        endpoints = [f"{endpoint}:backlog={BACKLOG}"]
        super().__init__(application, endpoints, ready_callable=self._set_limits)
        self._on_listening = on_listening

    def _set_limits(self) -> None:
        # Each socket is an open file, and the usual allowance is 1,024. macOS refuses.
        _allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        self.ws_factory.protocol = BoundedWebSocket
        self.ws_factory.setProtocolOptions(
            maxFramePayloadSize=MAX_FRAME_BYTES, maxMessagePayloadSize=MAX_MESSAGE_BYTES
        )
        self.http_factory.protocol = BoundedChannel
        build_protocol = self.http_factory.buildProtocol

        def build_bounded_protocol(address: Any) -> Any:
            protocol = build_protocol(address)
            protocol.requestFactory = BoundedRequest
            return protocol

        self.http_factory.buildProtocol = build_bounded_protocol
        self._on_listening()

    def create_application(self, protocol: Any, scope: dict) -> Any:
        if scope["type"] != "http":
            return super().create_application(protocol, scope)
        additions, resources = protocol.detach()
        queue = super().create_application(protocol, scope | additions)
        task = self.connections[protocol]["application_instance"]
        task.add_done_callback(lambda _task: resources.close())
        return queue

    async def handle_reply(self, protocol: Any, message: dict) -> None:
        """Raise ConnectionResetError for an HTTP body whose client has disconnected."""
        if message["type"] == "http.response.body":
            if protocol.channel:
                await protocol.channel.drain()
            if not protocol.channel:
                raise ConnectionResetError
        await super().handle_reply(protocol, message)

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.getErrorMessage()
        self.stop()
