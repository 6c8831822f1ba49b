"""A reader that never finishes, or that takes too much memory, as its file says."""

import os
import signal


def read(path):
    if path.read_text() == "memory":
        return bytes(2**30)
    path.write_text(str(os.getpid()))
    return signal.pause()
