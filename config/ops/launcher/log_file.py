"""Every child's output as JSON lines in one rotating file, with errors on the terminal too."""

import contextlib
import json
import logging
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path

from config.ops.launcher.errors import failure


class LogFile(RotatingFileHandler):
    def __init__(self, path: Path) -> None:
        super().__init__(path, maxBytes=20_000_000, backupCount=2, encoding="utf-8")
        self._has_complained = False

    def add(self, process: str, line: str, level: str = "info") -> None:
        try:
            entry = {"process": process, **json.loads(line)}
        except (ValueError, TypeError):
            entry = {"process": process, "event": line, "level": level}
        self.handle(logging.makeLogRecord({"msg": json.dumps(entry)}))
        if entry.get("level") in ("error", "critical"):
            causes = [each["message"] or each["type"] for each in entry.get("exception", [])]
            cause = entry.get("cause") or "".join(causes[:1])
            _show(f"{process}: {entry.get('event')} {cause}".rstrip())

    def handleError(self, record: logging.LogRecord) -> None:
        """Once, where the default is a traceback for every line that did not fit on the disk."""
        if not self._has_complained:
            self._has_complained = True
            _show(f"balcao: {failure('cannot write the log', str(sys.exception()))}")


def _show(line: str) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone
        print(line, file=sys.stderr, flush=True)
