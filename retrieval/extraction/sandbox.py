"""Runs a reader in the sandbox, so a hostile or huge file costs only that process."""

import json
import logging
import tempfile
from pathlib import Path

from retrieval.extraction import limits, wire
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.formats import Format
from retrieval.extraction.problems import refusal
from retrieval.extraction.scans import Scans
from tenants.lib import sandbox

logger = logging.getLogger(__name__)


def read_in_child(
    path: Path,
    file_format: Format,
    scans: Scans | None = None,
    seconds: int | None = None,
    language: str = "",
) -> Extraction:
    seconds = seconds or limits.MAX_SECONDS
    arguments = [path.absolute(), file_format.name, file_format.module]
    caps = {"seconds": seconds, "memory": limits.MAX_MEMORY_BYTES}
    try:
        with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("w") as given:
            json.dump({"scans": scans, "language": language}, given)
            given.flush()
            sandbox.run("retrieval.extraction.child", [*arguments, given.name], output, **caps)
            output.seek(0)
            return wire.load(output)
    except sandbox.TimedOut as error:
        raise refusal("timeout", seconds=seconds) from error
    except sandbox.OutOfMemory as error:
        megabytes = limits.MAX_MEMORY_BYTES // limits.MEGABYTE
        raise refusal("out_of_memory", megabytes=megabytes) from error
    except sandbox.Crashed as error:
        raise refusal("corrupt", format=file_format.name) from error
    except (sandbox.Failed, OSError, ValueError) as error:
        logger.exception("Could not run the file reader")
        raise refusal("reader_failed") from error
