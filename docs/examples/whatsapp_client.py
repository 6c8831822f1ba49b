"""Plays Meta and one customer, so that WhatsApp can be tried with no account."""

import argparse
import hmac
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("key", help="an admin's API key")
parser.add_argument("question")
parser.add_argument("--url", default="http://127.0.0.1:8000")
parser.add_argument("--port", type=int, default=8099, help="as in WHATSAPP_API_BASE_URL")
options = parser.parse_args()

NUMBER_ID, APP_SECRET = "example", secrets.token_hex(16)
customer = f"BR.{secrets.token_hex(8)}"
replies: Queue[dict[str, Any]] = Queue()


def call(method: str, url: str, body: bytes, headers: dict[str, str]) -> Any:
    request = Request(url, body, {"Content-Type": "application/json", **headers}, method=method)
    with build_opener(ProxyHandler({})).open(request) as response:
        return json.loads(response.read() or "null")


def api(method: str, path: str, **body: Any) -> Any:
    headers = {"Authorization": f"Bearer {options.key}"}
    return call(method, f"{options.url}/api/v1/{path}", json.dumps(body).encode(), headers)


def notify(**news: Any) -> None:
    """Posts to the callback URL, as Meta does."""
    change = {"field": "messages", "value": {"metadata": {"phone_number_id": NUMBER_ID}, **news}}
    update = {"object": "whatsapp_business_account", "entry": [{"changes": [change]}]}
    body = json.dumps(update).encode()
    signature = hmac.new(APP_SECRET.encode(), body, "sha256").hexdigest()
    call("POST", channel["webhook_url"], body, {"X-Hub-Signature-256": f"sha256={signature}"})


def stamp() -> dict[str, str]:
    return {"id": f"wamid.{secrets.token_hex(12)}", "timestamp": str(int(time.time()))}


class Graph(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        """Balcão tries the number's settings when they are saved."""
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"id": NUMBER_ID}).encode())

    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message |= stamp()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"messages": [{"id": message["id"]}]}).encode())
        if "typing_indicator" in message:
            print("(typing…)")
        else:
            replies.put(message)

    def log_message(self, *arguments: Any) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", options.port), Graph)
threading.Thread(target=server.serve_forever, daemon=True).start()
made_up = {"access_token": "example", "app_secret": APP_SECRET, "verify_token": "example"}
channel = api("POST", "channels", kind="whatsapp", phone_number_id=NUMBER_ID, **made_up)
try:
    question = {"from_user_id": customer, "type": "text", "text": {"body": options.question}}
    contact = {"user_id": customer, "profile": {"name": "Example customer"}}
    notify(contacts=[contact], messages=[question | stamp()])
    reply = replies.get(timeout=60)
    print(reply["text"]["body"])
    known_as = {name: reply[name] for name in ("id", "biz_opaque_callback_data")}
    notify(statuses=[stamp() | known_as | {"status": "read", "recipient_user_id": customer}])
except Empty:
    raise SystemExit("No answer came. Does WHATSAPP_API_BASE_URL point at this port?") from None
finally:
    api("DELETE", f"channels/{channel['id']}")
