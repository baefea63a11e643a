from typing import Any, Callable

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import re_path

from games.web.urls import socket_urlpatterns
from hipernova_site.clients import get_client_address
from hipernova_site.server.capacity import SOCKETS, CapacityExceeded

_deny = WebsocketDenier.as_asgi()
_routes = AuthMiddlewareStack(URLRouter([*socket_urlpatterns, re_path("", _deny)]))


def _is_own_origin(headers: dict[bytes, str]) -> bool:
    origin, host = headers.get(b"origin"), headers.get(b"host", "")
    is_own_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return origin == settings.SITE_URL or is_own_host and origin == f"http://{host}"


async def serve_sockets(scope: Any, receive: Callable, send: Callable) -> None:
    """Browsers send cookies with a socket that any other site opens."""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    application = _routes if _is_own_origin(headers) else _deny
    client = get_client_address(scope["client"][0], headers.get(b"x-forwarded-for", ""))
    try:
        with SOCKETS.reserve(client):
            await application(scope, receive, send)
    except CapacityExceeded:
        await _deny(scope, receive, send)
