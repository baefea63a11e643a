from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import Http404, QueryDict

from games.access.lookups import access_as_participant, access_scene
from games.realtime.frames import CLOSE, Subscriber
from games.realtime.hub import hub
from games.web.common.helpers import get_cookie_time_zone


class PageConsumer(AsyncWebsocketConsumer):
    """A socket that only listens. Everything that a page sends goes over HTTP."""

    # The hub subscribes once for all of them.
    channel_layer_alias = None
    watcher: Subscriber | None = None

    async def connect(self) -> None:
        try:
            watcher = await database_sync_to_async(_build_subscriber)(self.scope)
        except Http404:
            await self.close()
            return
        await self.accept()
        self.watcher = watcher
        hub.add(watcher, self._deliver)

    async def receive(self, text_data: Any = None, bytes_data: Any = None) -> None:
        await self.close()

    async def disconnect(self, code: int) -> None:
        if self.watcher:
            hub.discard(self.watcher)

    async def _deliver(self, frame: str | None) -> None:
        # A socket that is just closing must not cost the others their frame.
        with suppress(Disconnected):
            await (self.close() if frame is CLOSE else self.send(frame))


def _build_subscriber(scope: dict[str, Any]) -> Subscriber:
    user = scope["user"]
    ids = scope["url_route"]["kwargs"]
    scene_id = ids.get("scene_id", "")
    viewer = None
    if scene_id:
        viewer, _scene = access_scene(user, scene_id)
    elif "campaign_id" in ids:
        viewer = access_as_participant(user, ids["campaign_id"])
    elif user.is_anonymous:
        raise Http404
    language = QueryDict(scope["query_string"]).get("language", "")
    if language not in dict(settings.LANGUAGES):
        language = settings.LANGUAGE_CODE
    if user.is_anonymous:
        return Subscriber(
            viewer, scene_id, language, get_cookie_time_zone(scope["cookies"])
        )
    return Subscriber(
        viewer,
        scene_id,
        language,
        user.time_zone,
        user_id=user.pk,
        session_key=scope["session"].session_key,
        password_hash=user.password,
    )
