"""The stores, uploads and documents of the Gemini stand-in."""

import re
import uuid
from collections import defaultdict
from dataclasses import dataclass

from tests.standins.script import HttpError
from tests.standins.server import Fault, Rejected, Response, require

UNREADABLE = "unreadable"  # scripted for a poll: the operation ends in an error


@dataclass
class RemoteDocument:
    store: str
    title: str
    labels: dict
    text: str = ""


def words_of(text):
    return set(re.findall(r"\w{4,}", text.lower()))


class FileSearch:
    """`script` has a list for each of "create", "list", "upload", "poll", "delete" and "query"."""

    def __init__(self, stand_in):
        self.stores, self.documents, self.queries = [], {}, []
        self.script = defaultdict(list)
        self.pending_polls = 0  # how often each operation is not done yet
        self.ignores_filter = False
        # Where a document's name is told: in the "done" operation, in the "polled" one with no
        # `done`, or "early", in the answer to the upload and never again.
        self.tells_name = "done"
        self.retrieved_tokens = 0
        self._stand_in, self._uploads, self._operations = stand_in, {}, {}

    def route(self, request, body):
        name = re.sub(r"^(/upload)?/v1(beta)?/|[:?].*", "", request.path)
        if (request.method, name) == ("POST", "fileSearchStores"):
            self._scripted("create")
            self.stores.append(store := f"fileSearchStores/{uuid.uuid4().hex[:12]}")
            return Response({"name": store})
        if (request.method, name) == ("GET", "fileSearchStores"):
            self._scripted("list")
            return Response({"fileSearchStores": [{"name": store} for store in self.stores]})
        if name.startswith("fileSearchStores/"):
            self._open("/".join(name.split("/")[:2]))
        if request.method == "GET" and name in self.documents:
            is_pending = any(each[0] == name and each[1] for each in self._operations.values())
            state = "STATE_PENDING" if is_pending else "STATE_ACTIVE"
            return Response({"name": name, "state": state})
        if request.path.startswith("/upload/") and ":uploadToFileSearchStore" in request.path:
            return self._start_upload(name, request, body)
        if request.method == "GET" and name in self._operations:
            return Response(self._poll(name))
        if request.method == "DELETE" and "/documents/" in name:
            require("force=true" in request.path.lower(), "The document has chunks")
            self._scripted("delete")
            gone = self.documents.pop(name, None)
            return Response({}) if gone else self._stand_in.error(404, "No such document")
        raise Rejected("No such path", 404)

    def lose(self, store):
        """As if someone deleted it in Google's console."""
        self.stores.remove(store)
        self.documents = {n: each for n, each in self.documents.items() if each.store != store}

    def finish_indexing(self):
        for operation in self._operations.values():
            operation[1] = 0

    def finish_upload(self, request):
        require("finalize" in request.headers["x-goog-upload-command"], "Send it in one piece")
        id = request.path.rpartition("/")[2]
        document = self._uploads.pop(id)
        document.text = request.content.decode()
        require(document.text, "The file is empty")
        operation, name = (
            f"{document.store}/{kind}/{id}" for kind in ("upload/operations", "documents")
        )
        self.documents[name] = document
        self._operations[operation] = [name, self.pending_polls]
        early = {"response": {"documentName": name}} if self.tells_name == "early" else {}
        return Response({"name": operation, **early}, headers={"x-goog-upload-status": "final"})

    def query(self, tool, text):
        """Paragraphs that share a word with the text, those that share most first."""
        for store in tool["fileSearchStoreNames"]:
            self._open(store)
        self.queries.append({**tool, "text": text})
        chunks = [
            {"retrievedContext": _context(document, paragraph)}
            for document in list(self.documents.values())
            if document.store in tool["fileSearchStoreNames"]
            and (_matches(tool.get("metadataFilter"), document.labels) or self.ignores_filter)
            for paragraph in document.text.split("\n\n")
            if words_of(paragraph) & words_of(text)
        ]
        chunks.sort(key=lambda c: -len(words_of(c["retrievedContext"]["text"]) & words_of(text)))
        return chunks[: tool.get("topK", 10)]

    def _open(self, store):
        if store not in self.stores:
            raise Fault(HttpError(403))  # not 404

    def _start_upload(self, store, request, body):
        require(request.headers["x-goog-upload-command"] == "start", "Start the upload first")
        labels = {each["key"]: each["stringValue"] for each in body.get("customMetadata", [])}
        require(len(labels) <= 20, "At most 20 metadata entries")
        self._scripted("upload")
        id = uuid.uuid4().hex[:12]
        self._uploads[id] = RemoteDocument(store, body.get("displayName", ""), labels)
        return Response({}, headers={"x-goog-upload-url": f"{self._stand_in.url}/resumable/{id}"})

    def _poll(self, operation):
        name, pending = self._operations[operation]
        if self._scripted("poll") == UNREADABLE:
            del self.documents[name]
            return {"name": operation, "done": True, "error": {"code": 3, "message": "Unreadable"}}
        if pending:
            self._operations[operation][1] -= 1
            return {"name": operation}  # "done" is absent, not false
        if self.tells_name == "early":
            return {"name": operation}
        done = {"done": True} if self.tells_name == "done" else {}
        return {"name": operation, "response": {"documentName": name}, **done}

    def _scripted(self, kind):
        return self._stand_in.next_of(self.script[kind])


def _context(document, text):
    labels = [{"key": key, "stringValue": value} for key, value in document.labels.items()]
    return {"title": document.title, "text": text, "customMetadata": labels}


def _matches(expression, labels):
    """The part of AIP-160 with equality, AND and OR, where OR binds tighter."""
    for clause in expression.split(" AND ") if expression else []:
        terms = [re.fullmatch(r'(\w+)="([^"]*)"', t) for t in clause.strip("()").split(" OR ")]
        require(all(terms), "Invalid metadata filter")
        if not any(labels.get(term[1]) == term[2] for term in terms):
            return False
    return True
