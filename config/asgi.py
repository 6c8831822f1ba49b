"""Sockets go to Channels; the rest goes to Django's WSGI handler, which is twice as fast."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django_application = get_wsgi_application()

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import re_path  # noqa: E402

from config.web.body_limit import BodyLimit  # noqa: E402
from config.web.bridge import WsgiBridge  # noqa: E402
from inbox.chat.urls import sockets as chat_sockets  # noqa: E402
from inbox.live.consumers import RefuseSocket  # noqa: E402
from inbox.redraws.consumer import RedrawingConsumer  # noqa: E402
from tenants.postgres.roles import exit_unless_role_is_bound  # noqa: E402

exit_unless_role_is_bound()

sockets = [
    re_path(r"^ws/inbox/$", RedrawingConsumer.as_asgi()),
    *chat_sockets,
    re_path(r"", RefuseSocket.as_asgi()),
]
application = ProtocolTypeRouter(
    {
        "http": BodyLimit(WsgiBridge(django_application)),
        "websocket": AuthMiddlewareStack(URLRouter(sockets)),
    }
)
