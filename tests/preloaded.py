"""The sandbox's commonest children, forked from an interpreter that has imported their parsers.

Importing is nearly all that a small document or mail costs, and the tests read thousands. The
children and their limits are the product's own. The running stack, and the tests of extraction,
start them afresh as the product does.
"""

import contextlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import traceback
from importlib import import_module

from tenants.lib import sandbox

CHILDREN = [
    "inbox.channels.email.incoming.child",
    "retrieval.extraction.child",
    "retrieval.sources.reading.child",
]
PARSERS = [
    "retrieval.extraction.html.page",
    "retrieval.extraction.markdown",
    "retrieval.extraction.plain",
    "retrieval.sources.reading.markup",
]


class PreloadedSandbox:
    def __init__(self, run_afresh):
        self._run_afresh = run_afresh

    def __enter__(self):
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        environment = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        with theirs:
            command = [sys.executable, "-m", __name__]
            self._server = subprocess.Popen(command, stdin=theirs, env=environment)
        return self

    def __exit__(self, *error):
        self._requests.close()
        self._server.wait()

    def run(self, module, arguments, output, *, seconds, memory):
        if module not in CHILDREN:
            return self._run_afresh(module, arguments, output, seconds=seconds, memory=memory)
        request = json.dumps([module, list(map(str, arguments)), seconds, memory]).encode()
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self._requests, [request], [output.fileno(), theirs.fileno()])
            status = int(ours.recv(16))
        if status:
            raise sandbox.failure_of(status)
        return None


def _serve():
    for module in CHILDREN + PARSERS:
        import_module(module)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    requests = socket.socket(fileno=0)
    while (received := socket.recv_fds(requests, 65536, 2))[0]:
        request, (output, answer), *_rest = received
        if not os.fork():  # this one waits for the child, and says how it ended
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            child = os.fork() or _be_the_child(output, *json.loads(request))
            with contextlib.suppress(OSError):
                os.write(answer, b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
            os._exit(0)
        os.close(output)
        os.close(answer)


def _be_the_child(output, module, arguments, seconds, memory):
    os.dup2(output, sys.stdout.fileno())
    sys.argv = [module, *arguments, *map(str, [os.getppid(), seconds, memory])]
    del sys.modules[module]
    try:
        runpy.run_module(module, run_name="__main__")
        sys.stdout.flush()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    _serve()
