import os

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hipernova_site.settings")
django.setup()

# These need the models loaded.
from hipernova_site.server.gateway import serve_http  # noqa: E402
from hipernova_site.sockets import serve_sockets  # noqa: E402

application = ProtocolTypeRouter({"http": serve_http, "websocket": serve_sockets})
