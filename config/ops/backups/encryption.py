"""age files as streams. pyrage runs its own loop, so it works on a thread, behind a pipe."""

import contextlib
import io
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from config.ops.backups import age_header
from config.ops.backups.age_header import Unopenable

LONGEST_HEADER = 4096
CUT_SHORT = "is cut short or damaged."


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(age_header.VERSION)) == age_header.VERSION


@contextlib.contextmanager
def encrypting(file: IO[bytes], passphrase: str) -> Iterator[IO[bytes]]:
    identity = _new_identity()
    start: bytes | None = b""

    def write(data: bytes) -> None:
        nonlocal start
        if start is None:
            file.write(data)
        elif end := age_header.END.search(start := start + data):
            file.write(age_header.for_passphrase(start[: end.end()], str(identity), passphrase))
            file.write(start[end.end() :])
            start = None

    with _encrypting(write, identity) as plain:
        yield plain


@contextlib.contextmanager
def decrypting(file: IO[bytes], passphrase: str) -> Iterator[IO[bytes]]:
    end = age_header.END.search(start := file.read(LONGEST_HEADER))
    if end is None:
        raise Unopenable(CUT_SHORT)
    identity = _new_identity()
    header = age_header.for_identity(start[: end.end()], str(identity), passphrase)
    first = io.BytesIO(header + start[end.end() :])
    with _decrypting(lambda size: first.read(size) or file.read(size), identity) as plain:
        yield plain


class Scratch:
    """A temporary file under a key that is never stored, so that its blocks tell nothing."""

    def __init__(self, folder: Path) -> None:
        self._file, self._identity = tempfile.TemporaryFile(dir=folder), _new_identity()  # noqa: SIM115

    def writing(
        self, before_write: Callable[[], None]
    ) -> contextlib.AbstractContextManager[IO[bytes]]:
        def write(data: bytes) -> None:
            before_write()
            self._file.write(data)

        return _encrypting(write, self._identity)

    def reading(self) -> contextlib.AbstractContextManager[IO[bytes]]:
        self._file.seek(0)
        return _decrypting(self._file.read, self._identity)

    def close(self) -> None:
        self._file.close()


class _Stream:
    """What pyrage reads or writes. It keeps an error of ours, whose type pyrage would lose."""

    def __init__(self, operation: Callable[[Any], Any]) -> None:
        self._operation = operation
        self.error: Exception | None = None

    def read(self, size: int) -> Any:
        return self._attempt(size)

    def write(self, data: bytes) -> int:
        self._attempt(data)
        return len(data)

    def flush(self) -> None:
        pass

    def _attempt(self, argument: Any) -> Any:
        try:
            return self._operation(argument)
        except Exception as error:
            self.error = error
            raise


def _new_identity() -> Any:
    import pyrage

    return pyrage.x25519.Identity.generate()


@contextlib.contextmanager
def _encrypting(write: Callable[[bytes], None], identity: Any) -> Iterator[IO[bytes]]:
    import pyrage

    theirs, ours = _pipe()
    output = _Stream(write)

    def work() -> None:
        with theirs:
            pyrage.encrypt_io(theirs, output, [identity.to_public()])

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(work)
        try:
            with ours:
                yield ours
        finally:
            failure = done.exception()
            if error := output.error or failure:  # the reason for a broken pipe
                raise error


@contextlib.contextmanager
def _decrypting(read: Callable[[int], bytes], identity: Any) -> Iterator[IO[bytes]]:
    import pyrage

    ours, theirs = _pipe()
    source, output = _Stream(read), _Stream(theirs.write)

    def work() -> None:
        with contextlib.suppress(BrokenPipeError), theirs:
            pyrage.decrypt_io(source, output, [identity])

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(work)
        try:
            with ours:
                yield ours
        finally:
            # The output fails only when the caller has stopped reading.
            if done.exception() and not output.error:
                raise source.error or Unopenable(CUT_SHORT)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
