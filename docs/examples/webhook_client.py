"""Asks Balcão a question as a customer, and prints the answer that comes back by webhook."""

import argparse
import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from standardwebhooks import Webhook, WebhookVerificationError

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("key", help="an admin's API key")
parser.add_argument("question")
parser.add_argument("--url", default="http://127.0.0.1:8000")
options = parser.parse_args()

customer = f"example-{uuid.uuid4().hex[:8]}"
subscribed, answered = threading.Event(), threading.Event()
seen: set[str] = set()


def api(method: str, path: str, **body: Any) -> Any:
    headers = {"Authorization": f"Bearer {options.key}", "Content-Type": "application/json"}
    url = f"{options.url}/api/v1/{path}"
    request = Request(url, json.dumps(body).encode(), headers, method=method)
    with build_opener(ProxyHandler({})).open(request) as response:
        return json.loads(response.read() or "null")


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        subscribed.wait()
        try:
            event = Webhook(webhook["secret"]).verify(body, dict(self.headers))
        except WebhookVerificationError:
            self.send_error(401)
            return
        self.send_response(204)
        self.end_headers()
        message, event_id = event["data"], self.headers["webhook-id"]
        # A retry comes under the same id. A real program keeps these ids in its database.
        is_new = event["type"] == "message.created" and event_id not in seen
        if is_new and message["contact"]["external_id"] == customer:
            seen.add(event_id)
            print(f"{message['author']}: {message['text']}")
            if message["author"] != "customer":
                answered.set()

    def log_message(self, *arguments: Any) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
threading.Thread(target=server.serve_forever, daemon=True).start()
address = f"http://127.0.0.1:{server.server_port}/"
webhook = api("POST", "webhooks", url=address, events=["message.created"])
subscribed.set()
try:
    api("POST", "messages", contact={"external_id": customer}, text=options.question)
    if not answered.wait(60):
        raise SystemExit("No answer came. Was Balcão started with BALCAO_ALLOW_PRIVATE_URLS=true?")
finally:
    api("DELETE", f"webhooks/{webhook['id']}")
