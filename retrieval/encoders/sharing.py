"""Lets a process use another's copy of the local models, which saves it about 300 MB.

Calls are pickled over a Unix socket, so that must lie in a folder that only our own user can open.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrieval.encoders.network import Network
from retrieval.providers import ModelUnavailable

ANSWER_SECONDS = 60
WAITING_CALLS = 128


class SharedNetwork:
    """Stands in for the `Network` of that folder."""

    def __init__(self, socket: Path, folder: Path) -> None:
        self._socket, self._folder = socket, folder

    def read_texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._call("read_texts", list(texts))

    def read_pairs(self, first: str, seconds: Sequence[str], limit: int) -> NDArray[np.float32]:
        return self._call("read_pairs", first, list(seconds), limit)

    def _call(self, method: str, *arguments: Any) -> NDArray[np.float32]:
        answer = ModelUnavailable("The worker that holds the models is not answering. Try again.")
        with suppress(OSError, EOFError), Client(str(self._socket)) as worker:
            worker.send((self._folder, method, arguments))
            if worker.poll(ANSWER_SECONDS):
                answer = worker.recv()
        if isinstance(answer, ModelUnavailable):
            raise answer
        return answer


def share(socket: Path, network_in: Callable[[Path], Network]) -> None:
    """Answers on threads of its own, for as long as this process lives."""
    socket.unlink(missing_ok=True)  # a killed worker leaves it behind
    listener = Listener(str(socket), backlog=WAITING_CALLS)

    def accept() -> None:
        while True:
            try:
                threading.Thread(target=answer, args=[listener.accept()], daemon=True).start()
            except (OSError, RuntimeError):  # out of files or threads, for now
                time.sleep(1)

    def answer(caller: Connection) -> None:
        with caller, suppress(OSError, EOFError):  # it gave up, or was killed
            folder, method, arguments = caller.recv()
            try:
                result = getattr(network_in(folder), method)(*arguments)
            except ModelUnavailable as error:
                result = error
            caller.send(result)

    threading.Thread(target=accept, name="shared-models", daemon=True).start()
