"""Runs a parser of untrusted bytes in a fresh interpreter, with caps on its time and memory.

The parent calls `run`. The module that it names calls `restrained` before it imports a parser.
"""

import contextlib
import logging
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

logger = logging.getLogger(__name__)

# The child gets none of the application's secrets.
INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "LANG", "LC_ALL")
# An exit status, because a process that has no memory left may be unable to write.
OUT_OF_MEMORY = 12


class Failed(Exception):
    """The child gave no result."""


class TimedOut(Failed):
    pass


class OutOfMemory(Failed):
    pass


class Crashed(Failed):
    """Native code faulted, which damaged input can make it do."""


def run(
    module: str, arguments: Sequence[object], output: IO[bytes], *, seconds: int, memory: int
) -> None:
    """The module's command line is the arguments, then the three that `restrained` takes."""
    environment = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    try:
        child = subprocess.run(
            [
                sys.executable,
                "-P",
                "-m",
                module,
                *map(str, [*arguments, os.getpid(), seconds, memory]),
            ],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            env=environment,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as error:
        raise TimedOut from error
    if child.stderr:
        logger.warning("%s said: %s", module, child.stderr[-4000:].decode(errors="replace"))
    if child.returncode:
        raise failure_of(child.returncode)


def failure_of(status: int) -> Failed:
    if status == -signal.SIGALRM:
        return TimedOut()
    # The kernel kills a process when memory runs out; PDFium traps when an allocation fails.
    if status == OUT_OF_MEMORY or -status in (signal.SIGKILL, signal.SIGTRAP, signal.SIGABRT):
        return OutOfMemory()
    if -status in (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE):
        return Crashed()
    return Failed()


@contextlib.contextmanager
def restrained(parent: int, seconds: int, memory: int, *, gives_way: bool = True) -> Iterator[None]:
    """In the child: ends it when its time or memory runs out, or when its parent dies."""
    # An unhandled alarm ends the process even inside native code, and with no parent left.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(seconds)
    _limit(resource.RLIMIT_CORE, 0)
    if gives_way:
        os.nice(10)  # replies to customers come first on a busy machine
    try:
        threading.Thread(target=_leave_with, args=[parent], daemon=True).start()
        _limit(resource.RLIMIT_AS, memory)
        yield
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _limit(kind: int, value: int) -> None:
    # Refused where a stricter limit already holds, and for memory on macOS.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(kind, (value, value))


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
