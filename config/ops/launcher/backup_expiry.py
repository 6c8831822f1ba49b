"""The copies made before upgrades outlive erasures, so they are kept for a week only."""

import contextlib
import threading
import time
from datetime import timedelta

from config.home import Home

FOLDER = "backups"
PREFIX = "before-upgrade-"
# A backup on its way to or from a bucket, which stays if that is killed.
IN_TRANSIT = "in-transit-"
KEPT_FOR = timedelta(days=7)
CHECK_SECONDS = 60


def keep_expiring(home: Home) -> None:
    def repeat() -> None:
        while True:
            _expire(home)
            time.sleep(CHECK_SECONDS)

    threading.Thread(target=repeat, name="expiry", daemon=True).start()


def _expire(home: Home) -> None:
    for prefix, kept_for in [(PREFIX, KEPT_FOR), (IN_TRANSIT, timedelta(days=1))]:
        for copy in (home.path / FOLDER).glob(f"{prefix}*"):
            with contextlib.suppress(OSError):  # one that cannot go must not keep the others
                if time.time() - copy.stat().st_mtime > kept_for.total_seconds():
                    copy.unlink()
