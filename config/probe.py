"""A container's health check, which loads no Django: `python -m config.probe URL_OR_PULSE_FILE`."""

import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

STALE_SECONDS = 30
TIMEOUT_SECONDS = 8


def problem_with(target: str) -> str | None:
    try:
        if target.startswith("http://"):
            build_opener(ProxyHandler({})).open(target, timeout=TIMEOUT_SECONDS).close()
            return None
        age = time.time() - Path(target).stat().st_mtime
    except OSError as error:
        return str(error)
    return f"no pulse for {age:.0f} s" if age > STALE_SECONDS else None


if __name__ == "__main__":
    sys.exit(problem_with(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
