"""Recognises a file's waiting pages, each in a sandbox of its own."""

import json
import logging
import math
import tempfile
import time
from pathlib import Path

from retrieval.extraction import limits
from retrieval.extraction.ocr import program
from retrieval.extraction.scans import Scan, Scans, waiting
from tenants.lib import conda, sandbox

logger = logging.getLogger(__name__)


def recognise(path: Path, format_name: str, scans: Scans, until: float, finish: bool) -> None:
    """Starts no page after `until`. With `finish`, the page under way may go on past it."""
    try:
        is_ready = program.is_ready(within=until - time.monotonic())
    except conda.NotInstalled:
        give_up(scans, waiting(scans), "ocr_unavailable")
        return
    for number in waiting(scans) if is_ready else []:
        left = math.inf if finish else until - time.monotonic()
        seconds = max(math.ceil(min(left, limits.MAX_SCAN_SECONDS)), 1)
        scans[str(number)] = _scan(path, format_name, number, seconds)
        if time.monotonic() >= until:
            return


def give_up(scans: Scans, pages: list[int], fault: str) -> None:
    scans.update({str(number): Scan(fault=fault) for number in pages})


def _scan(path: Path, format_name: str, number: int, seconds: int) -> Scan:
    arguments = [path.absolute(), format_name, number, program.folder()]
    caps = {"seconds": seconds, "memory": limits.MAX_MEMORY_BYTES}
    try:
        with tempfile.TemporaryFile() as output:
            sandbox.run("retrieval.extraction.ocr.child", arguments, output, **caps)
            output.seek(0)
            return json.load(output)
    except (sandbox.TimedOut, sandbox.OutOfMemory):
        return Scan(fault="ocr_stopped")
    except sandbox.Crashed:
        return Scan(fault="corrupt")
    except (sandbox.Failed, OSError, ValueError):
        logger.exception("Could not run text recognition")
        return Scan(fault="reader_failed")
