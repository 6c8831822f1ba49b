"""Meta's side of the WhatsApp Cloud API: the Graph server, and the bodies that it posts."""

import hashlib
import hmac
import itertools
import json
import re
import time
from dataclasses import dataclass
from email.parser import BytesParser
from email.policy import HTTP
from urllib.parse import parse_qs, urlsplit

from tests.standins.server import Fault, Response, StandIn, _Handler, require

VERSION = "v26.0"
NUMBER_ID, ACCOUNT_ID = "106540352242922", "102290129340398"
APP_SECRET, VERIFY_TOKEN = "app-secret-0f9e8d7c", "verify-token-1a2b3c"
MEDIA_TYPES = {
    "image": r"image/(jpeg|png)",
    "audio": r"audio/(aac|amr|mpeg|mp4|ogg)",
    "video": r"video/(mp4|3gpp)",
    "document": r"text/plain|application/(pdf|msword|vnd\.(ms-|openxmlformats).+)",
}
MEGABYTES = {"image": 5, "audio": 16, "video": 16, "document": 100}
ENVELOPE = {"messaging_product", "recipient_type", "type", "biz_opaque_callback_data"}

_ids = itertools.count(1)


@dataclass(frozen=True)
class GraphError:
    code: int
    status: int = 400
    details: str = ""


@dataclass(frozen=True)
class Then:
    """The request takes effect, and then the fault or the function comes."""

    step: object


class WhatsAppStandIn(StandIn):
    """Each send takes the next item of `script`, and each media request that of `media_script`."""

    def __init__(self):
        super().__init__()
        self._server.RequestHandlerClass = _ServesFiles
        self.sent, self.typing, self.templates, self.media_script = [], [], [], []
        self.files, self.uploads, self.numbers = {}, {}, {NUMBER_ID}
        self.token, self.files_url = self.key, self.url
        self.app_secret, self.subscribed = APP_SECRET, set()
        self.callback_override = None

    @property
    def environment(self):
        return {"WHATSAPP_API_BASE_URL": self.url, "WHATSAPP_API_VERSION": VERSION}

    @property
    def texts(self):
        return [message["text"]["body"] for message in self.sent if message["type"] == "text"]

    def credentials(self, **changes):
        secrets = {"app_secret": APP_SECRET, "verify_token": VERIFY_TOKEN}
        account = {"kind": "whatsapp", "phone_number_id": NUMBER_ID, "access_token": self.token}
        return account | secrets | changes

    def hold(self, content):
        """A file that a customer has sent. Returns its media id."""
        self.files[id := str(next(_ids))] = content
        return id

    def error(self, status, message, retry_after=None, code=100, details=""):
        error = {"message": message, "type": "OAuthException", "code": code, "fbtrace_id": "A1"}
        error |= _present(error_data=details and {"details": details})
        return Response({"error": error}, status)

    def route(self, request):
        url = urlsplit(request.path)
        version, node, *edge = url.path.strip("/").split("/")
        require(version == VERSION, "unknown version")
        require("access_token" not in url.query, "a token in a URL ends up in logs")
        if request.headers.get("authorization") != f"Bearer {self.token}":
            return self.error(401, "Error validating access token", code=190)
        proof = hmac.new(self.app_secret.encode(), self.token.encode(), "sha256").hexdigest()
        if parse_qs(url.query).get("appsecret_proof", [proof]) != [proof]:
            return self.error(400, "Invalid appsecret_proof provided in the API argument")
        match request.method, edge:
            case "GET", [] if node in self.numbers:
                return Response({"id": node, "display_phone_number": "+55 88 3000-0000"})
            case "POST", ["subscribed_apps"] if node == ACCOUNT_ID:
                self.subscribed.add(node)
                self.callback_override = None
                return Response({"success": True})
            case "GET", ["subscribed_apps"] if node == ACCOUNT_ID:
                app = {"whatsapp_business_api_data": {"id": "77"}}
                if self.callback_override:
                    app["override_callback_uri"] = self.callback_override
                return Response({"data": [app] if node in self.subscribed else []})
            case "POST", ["messages"] if node in self.numbers:
                require(request.headers["content-type"] == "application/json", "not JSON")
                return self._message(node, request.body)
            case "POST", ["media"] if node in self.numbers:
                return self._scripted(self.media_script, lambda: self._upload(request))
            case "GET", ["message_templates"] if node == ACCOUNT_ID:
                return self._template_page(parse_qs(url.query))
            case "GET", [] if node in self.files:
                digest = hashlib.sha256(self.files[node]).hexdigest()
                described = {"url": f"{self.files_url}/files/{node}", "id": node, "sha256": digest}
                return self._scripted(self.media_script, lambda: Response(described))
            case _, [] | ["subscribed_apps"]:
                return self.error(400, f"Object with ID '{node}' does not exist")
        return require(False, "Unsupported request")

    def _scripted(self, script, accept):
        step = self.next_of(script)
        if isinstance(step, GraphError):
            return self.error(step.status, "Refused", code=step.code, details=step.details)
        if isinstance(step, Response):
            return step
        response = accept()
        if isinstance(step, Then) and (fault := step.step() if callable(step.step) else step.step):
            raise Fault(fault)
        return response

    def _message(self, number_id, body):
        require(body.get("messaging_product") == "whatsapp", "messaging_product is required")
        if "status" in body:
            require(body["status"] == "read" and body["typing_indicator"] == {"type": "text"}, "?")
            self.typing.append(body["message_id"])
            return Response({"success": True})
        kind, (address,) = body["type"], {"to", "recipient"} & set(body)
        require(set(body) <= ENVELOPE | {kind, address, "context"}, "unexpected key")
        require(set(body.get("context", ["message_id"])) == {"message_id"}, "malformed context")
        shape = r"\+\d{7,15}" if address == "to" else r"[A-Z]{2}\.[A-Za-z0-9]{1,128}"
        require(re.fullmatch(shape, body[address]), f"malformed {address}")
        require(len(body.get("biz_opaque_callback_data", "")) <= 512, "callback data too long")
        self._check_content(kind, body[kind])

        def accept():
            id = f"wamid.out{next(_ids)}"
            self.sent.append({**body, "id": id, "from": number_id})
            return Response({"messaging_product": "whatsapp", "messages": [{"id": id}]})

        return self._scripted(self.script, accept)

    def _check_content(self, kind, content):
        if kind == "text":
            require(content["body"].strip() and len(content["body"]) <= 4096, "bad length")
        elif kind == "template":
            self._check_template(content)
        elif kind == "interactive":
            _check_interactive(content)
        else:
            require(re.fullmatch(MEDIA_TYPES[kind], self.uploads[content["id"]][0]), "wrong type")
            require(len(content.get("caption", "")) <= 1024, "caption too long")
            require(kind != "audio" or "caption" not in content, "audio has no caption")
            require(kind == "document" or "filename" not in content, "only a document has a name")

    def _check_template(self, content):
        wanted = (content["name"], content["language"]["code"], "APPROVED")
        (known,) = [t for t in self.templates if (t["name"], t["language"], t["status"]) == wanted]
        components = content.get("components", [])
        given = {part["type"].upper(): part["parameters"] for part in components}
        for part in known["components"]:
            if part.get("format", "TEXT") != "TEXT":
                kind, (value,) = part["format"].lower(), given["HEADER"]
                require(value["type"] == kind and value[kind], "the header does not match")
                if "id" in value[kind]:
                    self._check_content(kind, value[kind])
                continue
            if part["type"] == "BUTTONS":
                wanted = {
                    (str(index), button["type"].lower())
                    for index, button in enumerate(part["buttons"])
                    if "{{" in button.get("url", "") or button["type"] == "COPY_CODE"
                }
                filled = {(c["index"], c["sub_type"]) for c in components if c["type"] == "button"}
                require(filled == wanted, "the buttons do not match")
                continue
            names = set(re.findall(r"\{\{(\w+)\}\}", part.get("text", "")))
            values = given.get(part["type"], [])
            named = {value.get("parameter_name", str(n)) for n, value in enumerate(values, 1)}
            require(named == names, "the parameters do not match")
            require(not any(re.search(r"^$|[\n\t]| {5}", value["text"]) for value in values), "?")

    def _upload(self, request):
        head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
        parts = BytesParser(policy=HTTP).parsebytes(head + request.content).iter_parts()
        form = {part.get_param("name", header="content-disposition"): part for part in parts}
        require(form["messaging_product"].get_payload() == "whatsapp", "messaging_product")
        file_type = form["file"].get_content_type()
        content = form["file"].get_payload(decode=True)
        kinds = [kind for kind, types in MEDIA_TYPES.items() if re.fullmatch(types, file_type)]
        if not kinds:
            return self.error(400, "Param file must be a file with one of the following types")
        if len(content) > MEGABYTES[kinds[0]] * 2**20:
            return self.error(400, "Invalid parameter", details="File Too Large")
        self.uploads[id := str(next(_ids))] = (file_type, content)
        return Response({"id": id})

    def _template_page(self, query):
        """Two at a time and of every status, which a careful client survives."""
        start = int(query.get("after", [0])[0])
        paging = {"cursors": {"after": str(start + 2)}}
        if start + 2 < len(self.templates):
            paging["next"] = f"{self.url}/never-followed"
        return Response({"data": self.templates[start : start + 2], "paging": paging})


def _check_interactive(content):
    def fits(text, limit):
        return text == text.strip() and 0 < len(text.encode("utf-16-le")) // 2 <= limit

    action = content["action"]
    require(fits(content["body"]["text"], 1024), "bad body")
    if content["type"] == "button":
        require(all(button["type"] == "reply" for button in action["buttons"]), "not a reply")
        options, most, id, title = [button["reply"] for button in action["buttons"]], 3, 256, 20
    else:
        require(content["type"] == "list" and fits(action["button"], 20), "bad list")
        (section,) = action["sections"]
        options, most, id, title = section["rows"], 10, 200, 24
    require(0 < len(options) <= most, "too many options")
    for key, limit in {"id": id, "title": title}.items():
        require(all(fits(option[key], limit) for option in options), f"bad {key}")
        require(len({option[key] for option in options}) == len(options), f"duplicate {key}")
    require(all(fits(option.get("description", "-"), 72) for option in options), "bad description")


class _ServesFiles(_Handler):
    def do_GET(self):
        stand_in = self.server.stand_in
        if not self.path.startswith("/files/"):
            return super().do_GET()
        is_allowed = self.headers["Authorization"] == f"Bearer {stand_in.token}"
        content = stand_in.files[self.path.removeprefix("/files/")] if is_allowed else b""
        self._start(200 if is_allowed else 401, len(content), {"Content-Type": "image/jpeg"})
        return self.wfile.write(content)


@dataclass(frozen=True)
class Person:
    wa_id: str = ""
    user_id: str = ""
    name: str = "Ana"

    @property
    def contact(self):
        return _present(wa_id=self.wa_id, user_id=self.user_id, profile={"name": self.name})

    def sends(self, kind, content, *, ago=0, **extra):
        """The `value` of a change."""
        sender = _present(**{"from": self.wa_id, "from_user_id": self.user_id})
        stamp = {"id": f"wamid.in{next(_ids)}", "timestamp": str(int(time.time() - ago))}
        message = {**sender, **stamp, "type": kind, kind: content, **extra}
        return {"contacts": [self.contact], "messages": [message]}

    def says(self, text, **options):
        return self.sends("text", {"body": text}, **options)

    def taps(self, sent, place):
        """A button or a row of an interactive message, counted from 0."""
        kind, action = sent["interactive"]["type"], sent["interactive"]["action"]
        is_list = kind == "list"
        option = (
            action["sections"][0]["rows"][place] if is_list else action["buttons"][place]["reply"]
        )
        reply = {"type": f"{kind}_reply", f"{kind}_reply": option}
        return self.sends("interactive", reply, context={"id": sent["id"]})

    def is_told_from_the_app(self, text, **options):
        """What a number that also uses the WhatsApp Business app hears of a reply typed there."""
        (message,) = Person("558830000000").says(text, **options)["messages"]
        return {"message_echoes": [message | _present(to=self.wa_id, to_user_id=self.user_id)]}

    def becomes(self, new, **options):
        system = _present(
            type="user_changed_number" if new.wa_id else "user_changed_user_id",
            wa_id=new.wa_id,
            user_id=new.user_id,
            previous_user_id=self.user_id,
        )
        return {"messages": Person(self.wa_id).sends("system", system, **options)["messages"]}


def status(sent, name, *, code=None, echo=True):
    told = _present(
        id=sent["id"],
        status=name,
        timestamp=str(int(time.time())),
        recipient_id=sent.get("to", "").lstrip("+"),
        recipient_user_id=sent.get("recipient"),
        biz_opaque_callback_data=echo and sent.get("biz_opaque_callback_data"),
        errors=code and [{"code": code, "title": "Failed"}],
    )
    return {"statuses": [told]}


def body_of(*values, number_id=NUMBER_ID):
    metadata = {"display_phone_number": "558830000000", "phone_number_id": number_id}
    changes = [
        {
            "field": "smb_message_echoes" if "message_echoes" in value else "messages",
            "value": {"messaging_product": "whatsapp", "metadata": metadata, **value},
        }
        for value in values
    ]
    entries = [{"id": ACCOUNT_ID, "changes": [change]} for change in changes]
    return json.dumps({"object": "whatsapp_business_account", "entry": entries}).encode()


def signed(body, secret=APP_SECRET):
    digest = hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return {"X-Hub-Signature-256": f"sha256={digest}"}


def template(name, body, *components, language="en_US", status="APPROVED"):
    parts = [{"type": "BODY", "text": body}, *components]
    return {"name": name, "language": language, "status": status, "components": parts}


def _present(**fields):
    return {name: value for name, value in fields.items() if value}
