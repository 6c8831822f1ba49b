"""The HTTP side of a stand-in: the socket, the script and the faults of a connection."""

import contextlib
import json
import socket
import threading
import traceback
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standins.script import DRIP, DROP, HANG, NOT_JSON, HttpError

DRIP_SECONDS = 0.05


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    content: bytes

    @property
    def body(self):
        return json.loads(self.content or "{}")


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class Rejected(Exception):
    def __init__(self, reason, status=400):
        super().__init__(reason)
        self.status = status


class Fault(Exception):
    pass


def require(condition, reason, status=400):
    if not condition:
        raise Rejected(reason, status)


class StandIn:
    """Leaving the `with` block fails if a request was rejected; clear `rejected` to expect one.

    Each request to a model takes the next item of `script`: a turn, a fault, or a function that
    runs while the caller waits and may return either.
    """

    key = "stand-in-key-5f3a9c71"

    def __init__(self, delay=0):
        self.delay, self.reports_usage = delay, True
        self.script, self.requests, self.rejected = [], [], []
        self.closing = threading.Event()
        self.lock = threading.RLock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in, self._server.connections = self, set()
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, error, *details):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._server.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        assert error or not self.rejected, self.rejected

    def route(self, request):
        raise NotImplementedError

    def error(self, status, message, retry_after=None):
        raise NotImplementedError

    def next_of(self, script, default=None):
        with self.lock:
            step = script.pop(0) if script else None
        step = (step() if callable(step) else step) or default
        if isinstance(step, HttpError) or step in (DROP, HANG, DRIP, NOT_JSON):
            raise Fault(step)
        return step

    def respond(self, request):
        """A response, or the name of a fault of the connection."""
        self.requests.append(request)
        try:
            return self.route(request)
        except Fault as fault:
            (step,) = fault.args
            if isinstance(step, HttpError):
                return self.error(step.status, f"Failed for key {self.key}", step.retry_after)
            return step
        except Rejected as rejection:
            self.rejected.append(f"{request.method} {request.path}: {rejection}")
            return self.error(rejection.status, str(rejection))
        except Exception:
            self.rejected.append(traceback.format_exc())
            return self.error(400, "Malformed request")


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with contextlib.suppress(ConnectionError):  # the caller gave up, or was killed
            super().handle()
        self.server.connections.discard(self.connection)

    def do_POST(self):
        stand_in = self.server.stand_in
        length = int(self.headers.get("Content-Length", 0))
        content = self.rfile.read(length)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, content)
        response = stand_in.respond(request) if len(content) == length else DROP
        self.close_connection = response in (DROP, HANG, DRIP)
        if response == HANG:
            stand_in.closing.wait()
        elif response == DRIP:
            self._start(200, 1_000_000, {})
            while not stand_in.closing.wait(DRIP_SECONDS):
                self.wfile.write(b" ")
        elif response == NOT_JSON:
            self._send(200, f"<html>Bad gateway for {stand_in.key}</html>", {})
        elif response != DROP and isinstance(response.body, bytes):
            self._start(response.status, len(response.body), response.headers)
            self.wfile.write(response.body)
        elif response != DROP:
            self._send(response.status, json.dumps(response.body), response.headers)

    do_GET = do_DELETE = do_POST

    def _send(self, status, text, headers):
        self._start(status, len(text.encode()), headers)
        self.wfile.write(text.encode())

    def _start(self, status, length, headers):
        self.send_response(status)
        headers = {"Content-Type": "application/json", "Content-Length": length, **headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass
