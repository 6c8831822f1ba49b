"""moto's S3 behind a loopback socket, so that the real SDK makes real requests."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from botocore.awsrequest import AWSPreparedRequest
from botocore.compat import HTTPHeaders
from moto.core import DEFAULT_ACCOUNT_ID
from moto.core.botocore_stubber import BotocoreStubber
from moto.s3.models import s3_backends

BUCKET = "balcao-uploads"
KEYS = {"access_key": "stand-in", "secret_key": "stand-in-secret"}


class S3StandIn(ThreadingHTTPServer):
    """While `is_down`, it refuses everything."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.is_down = False
        self.backend = s3_backends[DEFAULT_ACCOUNT_ID]["aws"]
        self.bucket = self.backend.create_bucket(BUCKET, "us-east-1")
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
        self.backend.reset()

    @property
    def names(self):
        return set(self.bucket.keys)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, headers, content = self._answer(body)
        content = content.encode() if isinstance(content, str) else content or b""
        headers = {name.lower(): value for name, value in headers.items()}
        if self.command != "HEAD" or "content-length" not in headers:
            headers["content-length"] = len(content)
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_HEAD = do_POST = do_PUT = do_DELETE = do_GET

    def _answer(self, body):
        if self.server.is_down or KEYS["access_key"] not in self.headers.get("Authorization", ""):
            return 403, {}, "<Error><Code>AccessDenied</Code></Error>"
        # moto picks the service by this name. Nothing is sent to it.
        host = "s3.amazonaws.com"
        headers = HTTPHeaders.from_dict({**self.headers, "Host": host})
        request = AWSPreparedRequest(
            self.command, f"https://{host}{self.path}", headers, body, False
        )
        return BotocoreStubber().process_request(request)
