"""One subscription to the channel layer for the process, then a loop over its sockets.

A channel for each socket would make the in-memory layer quadratic in their number.
"""
import asyncio
import logging
from collections import defaultdict
from typing import Awaitable, Callable, Iterator

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.conf import settings

from games.realtime.frames import (
    CLOSE,
    REFRESH,
    Event,
    Frames,
    Subscriber,
    build_frames,
)
from games.realtime.relay import Relay

logger = logging.getLogger(__name__)

GROUP = "live"
Topic = tuple[str, object]
Deliver = Callable[[str | None], Awaitable[None]]


def iter_subscribed_topics(watcher: Subscriber) -> Iterator[Topic]:
    yield "user_id", watcher.user_id
    if watcher.viewer:
        campaign_id = watcher.viewer.campaign.pk
        yield "campaign_id", campaign_id
        yield ("scene_id", watcher.scene_id) if watcher.scene_id else (
            "board_id",
            campaign_id,
        )


def iter_event_topics(event: Event) -> Iterator[Topic]:
    yield from (("user_id", user_id) for user_id in event.get("badge_user_ids", ()))
    for name in ("campaign_id", "scene_id", "board_id", "user_id"):
        if name in event:
            yield name, event.get(name)


async def _build_frames_or_close(event: Event, watchers: list[Subscriber]) -> Frames:
    try:
        return await database_sync_to_async(build_frames)(event, watchers)
    except Exception:
        logger.exception("An event was not drawn; its pages will reconnect")
        return dict.fromkeys(watchers, CLOSE)


class Hub:
    def __init__(self) -> None:
        self._listener: asyncio.Task | None = None
        self._relay = Relay(GROUP)
        self._sockets: dict[Subscriber, Deliver] = {}
        self._by_topic: dict[Topic, set[Subscriber]] = defaultdict(set)

    def publish(self, event: Event) -> None:
        """Safe from any thread: the layer is touched only on an event loop."""
        if settings.REDIS_URL:
            self._relay.send(event)
        elif self._listener:
            sending = get_channel_layer().group_send(GROUP, event)
            asyncio.run_coroutine_threadsafe(sending, self._listener.get_loop())

    def add(self, watcher: Subscriber, deliver: Deliver) -> None:
        self._listener = self._listener or asyncio.create_task(self._listen())
        self._sockets[watcher] = deliver
        for topic in iter_subscribed_topics(watcher):
            self._by_topic[topic].add(watcher)

    def discard(self, watcher: Subscriber) -> None:
        if self._sockets.pop(watcher, None):
            for topic in iter_subscribed_topics(watcher):
                self._by_topic[topic].remove(watcher)
                if not self._by_topic[topic]:
                    del self._by_topic[topic]

    async def _listen(self) -> None:
        layer = get_channel_layer()
        channel = None
        while True:
            try:
                channel = channel or await layer.new_channel()
                # Renewed each time: the layer drops a subscriber that fell behind.
                await layer.group_add(GROUP, channel)
                event = await layer.receive(channel)
                if event.get("type") == "reconnected":
                    await self._make_up_for_lost_events()
                else:
                    await self._dispatch(event)
            except Exception:
                logger.exception("An event was not pushed; pages will catch up")

    async def _dispatch(self, event: Event) -> None:
        watchers = [
            watcher
            for topic in iter_event_topics(event)
            for watcher in self._by_topic.get(topic, ())
        ]
        if watchers:
            await self._send(await _build_frames_or_close(event, watchers))

    async def _make_up_for_lost_events(self) -> None:
        watchers = list(self._sockets)
        closings = await _build_frames_or_close(Event(), watchers)
        await self._send(dict.fromkeys(watchers, REFRESH) | closings)

    async def _send(self, frames: Frames) -> None:
        for watcher, frame in frames.items():
            if deliver := self._sockets.get(watcher):
                if frame is CLOSE:
                    self.discard(watcher)
                await deliver(frame)


hub = Hub()
