"""The process that parses one file. It caps itself before it imports a parser."""

import contextlib
import os
import resource
import signal
import sys
import threading
import time
import traceback
from pathlib import Path

from retrieval.extraction import wire
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.formats import Format
from retrieval.extraction.problems import ExtractionError, Problem


def main(path: str, name: str, module: str, parent: str, seconds: str, memory: str) -> None:
    _restrain(int(seconds))
    try:
        threading.Thread(target=_leave_with, args=[int(parent)], daemon=True).start()
        _limit(resource.RLIMIT_AS, int(memory))
        with contextlib.redirect_stdout(sys.stderr):
            result = _read(Path(path), Format(name, module))
        wire.dump(result, sys.stdout.buffer)
    except MemoryError:
        os._exit(wire.OUT_OF_MEMORY)


def _restrain(seconds: int) -> None:
    # An unhandled alarm ends the process even inside native code, and with no parent left.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(seconds)
    _limit(resource.RLIMIT_CORE, 0)
    # Replies to customers come first on a busy machine.
    os.nice(10)
    # Old pages nest a level deeper with every tag that they leave open.
    sys.setrecursionlimit(5_000)


def _limit(kind: int, value: int) -> None:
    # Refused where a stricter limit already holds, and for memory on macOS.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(kind, (value, value))


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _read(path: Path, file_format: Format) -> Extraction | Problem:
    try:
        return file_format.read(path)
    except ExtractionError as error:
        return error.problem
    except RecursionError:
        return Problem("too_deep")
    except (MemoryError, ImportError):
        raise
    except Exception:
        # Parsers raise all manner of errors on damaged input.
        traceback.print_exc(limit=-5)
        return Problem("corrupt", {"format": file_format.name})


if __name__ == "__main__":
    main(*sys.argv[1:])
