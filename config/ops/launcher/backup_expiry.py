"""The copies made before upgrades outlive erasures, so they are kept for a week only."""

import contextlib
import threading
import time
from datetime import timedelta

from config.home import Home

FOLDER = "backups"
PREFIX = "before-upgrade-"
KEPT_FOR = timedelta(days=7)
CHECK_SECONDS = 60


def keep_expiring(home: Home) -> None:
    def repeat() -> None:
        while True:
            _expire(home)
            time.sleep(CHECK_SECONDS)

    threading.Thread(target=repeat, name="expiry", daemon=True).start()


def _expire(home: Home) -> None:
    for copy in (home.path / FOLDER).glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):  # one that cannot go must not keep the others
            if time.time() - copy.stat().st_mtime > KEPT_FOR.total_seconds():
                copy.unlink()
