import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import uvicorn
from django.conf import settings

from config.management.base import ServiceCommand, spare_the_collector
from config.web.head_limit import HeadLimit
from config.web.proxies import SchemeFromLocalProxy
from retrieval.encoders.local import use_shared_models

# Requests that wait on one locked row would otherwise come to hold every thread.
LOCK_TIMEOUT = "5s"


class Command(ServiceCommand):
    help = "Serves the pages, the API and the live sockets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--shared-models",
            type=Path,
            metavar="SOCKET",
            help="use the local models of the worker that shares them there",
        )

    def handle(
        self, *args: Any, host: str, port: int, shared_models: Path | None = None, **options: Any
    ) -> None:
        if shared_models:
            use_shared_models(shared_models)
        _bound_lock_waits(settings.DATABASES["default"])
        from config.asgi import application

        spare_the_collector()
        # uvicorn's own variable and default, which installations behind a proxy rely on.
        local_proxies = os.environ.get("FORWARDED_ALLOW_IPS", "127.0.0.1,::1")
        uvicorn.run(
            SchemeFromLocalProxy(application, local_proxies),
            http=HeadLimit,
            host=host,
            port=port,
            forwarded_allow_ips=[proxy.strip() for proxy in settings.TRUSTED_PROXIES],
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            ws_max_size=4096,
            # Compressing lets go of the interpreter, and the loop then waits for it at each frame.
            ws_per_message_deflate=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=3,
        )


def _bound_lock_waits(database: Any) -> None:
    """A timeout in the address's own options wins."""
    if "lock_timeout" not in database["OPTIONS"].get("options", "").replace("-", "_"):
        database["LOCK_TIMEOUT"] = LOCK_TIMEOUT
