"""Hands events to Redis from any process, and never makes the caller wait for it."""
import asyncio
import atexit
import logging
from concurrent.futures import Future, wait
from threading import Lock, Thread

from channels.layers import get_channel_layer

from games.realtime.frames import Event

logger = logging.getLogger(__name__)

# The layer would retry for ever, and events would pile up during an outage.
PUBLISH_TIMEOUT_SECONDS = 5


class Relay:
    def __init__(self, group: str) -> None:
        self._group = group
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting = Lock()
        self._pending: set[Future] = set()

    def send(self, event: Event) -> None:
        sending = asyncio.run_coroutine_threadsafe(self._send(event), self._get_loop())
        self._pending.add(sending)
        sending.add_done_callback(self._pending.discard)

    def _get_loop(self) -> asyncio.AbstractEventLoop:
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                Thread(target=self._loop.run_forever, name="relay", daemon=True).start()
                # A command ends right after its last commit.
                atexit.register(
                    lambda: wait(self._pending.copy(), PUBLISH_TIMEOUT_SECONDS)
                )
            return self._loop

    async def _send(self, event: Event) -> None:
        try:
            sending = get_channel_layer().group_send(self._group, event)
            await asyncio.wait_for(sending, PUBLISH_TIMEOUT_SECONDS)
        except Exception as error:
            logger.warning(
                "Redis did not take an event; pages will catch up: %r", error
            )
