"""A consumer as the Channels tutorial has it, on Redis. Any request sends a post."""
import os
from typing import Any

from channels.generic.http import AsyncHttpConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter
from django.conf import settings

from hipernova_site.environment import get_aioredis_options

settings.configure(
    CHANNEL_LAYERS={
        "default": {
            "BACKEND": "channels_redis.core.RedisChannelLayer",
            "CONFIG": {"hosts": [get_aioredis_options(os.environ["REDIS_URL"])]},
        }
    }
)


class Watcher(AsyncWebsocketConsumer):
    groups = ["scene"]

    async def post(self, event: dict[str, Any]) -> None:
        await self.send(event["html"])


class Poster(AsyncHttpConsumer):
    async def handle(self, body: bytes) -> None:
        await self.channel_layer.group_send(
            "scene", {"type": "post", "html": body.decode()}
        )
        await self.send_response(200, b"")


application = ProtocolTypeRouter(
    {"http": Poster.as_asgi(), "websocket": Watcher.as_asgi()}
)
