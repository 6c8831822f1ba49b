"""Runs a reader in a fresh interpreter, so a hostile or huge file costs only that process."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

from retrieval.extraction import limits, wire
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.formats import Format
from retrieval.extraction.problems import ExtractionError, refusal

logger = logging.getLogger(__name__)

# The child handles untrusted bytes, so it gets none of the application's secrets.
INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "LANG", "LC_ALL")


def read_in_child(path: Path, file_format: Format) -> Extraction:
    try:
        with tempfile.TemporaryFile() as output:
            status = _run_child(path, file_format, output)
            if status != 0:
                raise _explain_exit(status, file_format)
            output.seek(0)
            return wire.load(output)
    except subprocess.TimeoutExpired as error:
        raise refusal("timeout", seconds=limits.MAX_SECONDS) from error
    except (OSError, ValueError) as error:
        logger.exception("Could not run the file reader")
        raise refusal("reader_failed") from error


def _run_child(path: Path, file_format: Format, output: IO[bytes]) -> int:
    caps = [os.getpid(), limits.MAX_SECONDS, limits.MAX_MEMORY_BYTES]
    arguments = [path.absolute(), file_format.name, file_format.module, *caps]
    environment = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    child = subprocess.run(
        [sys.executable, "-P", "-m", "retrieval.extraction.child", *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.PIPE,
        env=environment,
        timeout=limits.MAX_SECONDS,
    )
    if child.stderr:
        logger.warning("The file reader said: %s", child.stderr[-4000:].decode(errors="replace"))
    return child.returncode


def _explain_exit(status: int, file_format: Format) -> ExtractionError:
    if status == -signal.SIGALRM:
        return refusal("timeout", seconds=limits.MAX_SECONDS)
    # The kernel kills a process when memory runs out; PDFium traps when an allocation fails.
    if status == wire.OUT_OF_MEMORY or -status in (signal.SIGKILL, signal.SIGTRAP, signal.SIGABRT):
        return refusal("out_of_memory", megabytes=limits.MAX_MEMORY_BYTES // limits.MEGABYTE)
    if -status in (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE):
        return refusal("corrupt", format=file_format.name)
    return refusal("reader_failed")
