"""A Chatwoot account as its REST API shows it, and the storage service that holds its files."""

import re
import time
from itertools import count
from urllib.parse import parse_qsl, quote, urlsplit

from tests.standins.server import Response, StandIn, require

ACCOUNT = 7
DAY = 86_400
INCOMING, OUTGOING, ACTIVITY, TEMPLATE = range(4)
API, WHATSAPP, EMAIL, WIDGET = (
    f"Channel::{name}" for name in ("Api", "Whatsapp", "Email", "WebWidget")
)
BLOB = "/rails/active_storage/blobs/redirect"


def days_ago(days):
    return int(time.time() - days * DAY)


class Storage(StandIn):
    def __init__(self):
        super().__init__()
        self.files = {}

    def route(self, request):
        require(self.key not in str(request), "the token reached the storage")
        content = self.files.get(request.path)
        return self.error(404, "NoSuchKey") if content is None else Response(content)

    def error(self, status, message, retry_after=None):
        return Response(message.encode(), status)


class ChatwootStandIn(StandIn):
    """Each request takes the next step of `script`, or of `faults` under its path."""

    def __init__(self):
        super().__init__()
        self.storage, self._ids = Storage(), count(1)
        self.contacts, self.conversations, self.messages = {}, {}, {}
        self.agents, self.labels, self.canned_responses, self.portals = [], [], [], {}
        self.faults, self.lacks, self.can_sort = {}, set(), True
        self.can_count = True
        self.token_header = "api_access_token"

    def __enter__(self):
        self.storage.__enter__()
        return super().__enter__()

    def __exit__(self, *error):
        self.storage.__exit__(*error)
        super().__exit__(*error)

    def agent(self, name, email):
        self.agents.append({"id": next(self._ids), "name": name, "email": email, "role": "agent"})
        return self.agents[-1]

    def contact(self, name, **fields):
        contact = {
            "id": next(self._ids),
            "name": name,
            **dict.fromkeys(["email", "phone_number", "identifier"]),
            **{"custom_attributes": {}, "additional_attributes": {}, "contact_inboxes": []},
            "created_at": days_ago(900),
            **fields,
        }
        self.contacts[contact["id"]] = contact
        return contact

    def conversation(self, contact, *texts, channel=API, source_id="", age=10, **fields):
        """The customer and the team take turns at the texts, a minute apart."""
        id = max(self.conversations, default=0) + 1
        inbox = {"source_id": source_id or f"uuid-{id}", "inbox": {"channel_type": channel}}
        contact["contact_inboxes"].append(inbox)
        conversation = self.conversations[id] = {
            **{"id": id, "contact": contact, "channel": channel, "assignee": None},
            **{"status": "resolved", "priority": None, "snoozed_until": None, "labels": []},
            **{"additional_attributes": {}, "created_at": days_ago(age)},
            **fields,
        }
        self.messages[id] = []
        for place, text in enumerate(texts):
            self.message(conversation, text, place % 2)
        return conversation

    def message(self, conversation, text, kind=INCOMING, by=None, **fields):
        messages = self.messages[conversation["id"]]
        message = {
            **{"id": next(self._ids), "content": text, "message_type": kind, "private": False},
            **{"conversation_id": conversation["id"], "status": "sent", "content_attributes": {}},
            "created_at": conversation["created_at"] + 60 * len(messages),
            **({"sender": {"id": by["id"], "name": by["name"], "type": "user"}} if by else {}),
            **fields,
        }
        messages.append(message)
        return message

    def file(self, name, content):
        """An attachment. With no content, the storage has lost it."""
        path = f"/{next(self._ids)}/{quote(name)}"
        self.storage.files[path] = content
        return {"file_type": "file", "data_url": f"{self.url}{BLOB}{path}"}

    def article(self, title, content, status="published", portal="help"):
        article = {"id": next(self._ids), "title": title, "content": content, "status": status}
        self.portals.setdefault(portal, []).append(article)
        return article

    def route(self, request):
        require(request.method == "GET", "an import only reads")
        require(self.key not in request.path, "the token is in an address")
        url = urlsplit(request.path)
        if url.path.startswith(BLOB):
            location = self.storage.url + url.path.removeprefix(BLOB)
            return Response(b"", 302, {"Location": location})
        found = re.fullmatch(r"/api/v1/accounts/(\d+)/(.+)", url.path)
        if request.headers.get(self.token_header) != self.key:
            return self.error(401, "Invalid Access Token")
        if not found or int(found[1]) != ACCOUNT or found[2] in self.lacks:
            return self.error(404, "Resource could not be found")
        self.next_of(self.faults.get(found[2]) or self.script)
        with self.lock:
            return Response(self._answer(found[2], dict(parse_qsl(url.query))))

    def error(self, status, message, retry_after=None):
        headers = {"Retry-After": retry_after} if retry_after else {}
        return Response({"error": message}, status, headers)

    def _answer(self, path, query):
        if found := re.fullmatch(r"conversations/(\d+)/messages", path):
            return {"meta": {}, "payload": self._messages(int(found[1]), **query)}
        if found := re.fullmatch(r"portals/([\w-]+)/articles", path):
            return self._articles(self.portals[found[1]], **query)
        if path in ("contacts", "conversations"):
            return getattr(self, f"_{path}")(**query)
        require(not query, "this list takes no parameters")
        return {
            "agents": self.agents,
            "canned_responses": self.canned_responses,
            "labels": {"payload": self.labels},
            "portals": {"payload": [{"slug": slug, "archived": False} for slug in self.portals]},
        }[path]

    def _contacts(self, page=1, sort=None):
        require(sort in (None, "created_at"), "an unknown order")
        details = ("email", "phone_number", "identifier")
        listed = [each for each in self.contacts.values() if any(map(each.get, details))]
        meta = {"count": len(listed), "current_page": page}
        return {"meta": meta, "payload": _page(listed, page, 15)}

    def _conversations(self, page=1, status="open", sort_by=None):
        require(sort_by in (None, "created_at_asc"), "an unknown order")
        listed = [each for each in self.conversations.values() if status in ("all", each["status"])]
        if sort_by and self.can_sort:
            listed.sort(key=lambda each: each["created_at"])
        else:
            listed.sort(key=self._active_at, reverse=True)
        shown = [self._shown(each) for each in _page(listed, page, 25)]
        meta = {"all_count": len(listed)} if self.can_count else {}
        return {"data": {"meta": meta, "payload": shown}}

    def _shown(self, conversation):
        shown = dict(conversation)
        sender = {**shown.pop("contact")}
        del sender["contact_inboxes"]
        meta = {"sender": sender, "channel": shown.pop("channel")}
        if assignee := shown.pop("assignee"):
            meta["assignee"] = assignee
        newest = self._messages(conversation["id"])[-1:]
        active_at = self._active_at(conversation)
        return shown | {"meta": meta, "messages": newest, "last_activity_at": active_at}

    def _active_at(self, conversation):
        times = (each["created_at"] for each in self.messages[conversation["id"]])
        return max(times, default=conversation["created_at"])

    def _messages(self, id, before=None, after=None):
        """Cut by id, but ordered by time."""
        by_time = sorted(self.messages[id], key=lambda each: each["created_at"])
        earlier = [each for each in by_time if before is None or each["id"] < int(before)]
        if after is None:
            return earlier[-20:]
        require(before, "only ranges are served")
        return [each for each in earlier if each["id"] >= int(after)][:1000]

    def _articles(self, articles, page=1):
        return {"payload": _page(articles, page, 25), "meta": {"articles_count": len(articles)}}


def _page(records, page, size):
    require(int(page) >= 1, "pages start at 1")
    return records[(int(page) - 1) * size :][:size]
