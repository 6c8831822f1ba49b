"""The Gemini API: generateContent, batchEmbedContents and File Search."""

import base64
import json
import os
import re
import uuid
import zlib

from tests.standins.file_search import FileSearch, words_of
from tests.standins.script import BLOCKED, INPUT_TOKENS, OUTPUT_TOKENS, Turn, reply
from tests.standins.server import Response, StandIn, require

STATUSES = {
    400: "INVALID_ARGUMENT",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
}
THOUGHT_TOKENS = 40


class GeminiStandIn(StandIn):
    """`script` is for the agent's requests, `embedding_script` and `files.script` for the rest."""

    model = "gemini:gemini-3.8-flash"
    model_version = "gemini-3.8-flash-001"

    def __init__(self, delay=0):
        super().__init__(delay)
        self.files = FileSearch(self)
        self.chats = []  # as (role, text), in the roles system, user, model and tool
        self.embedding_script, self.embedded = [], []
        self._signatures = {}

    @property
    def environment(self):
        return {"GEMINI_API_KEY": self.key, "GOOGLE_GEMINI_BASE_URL": self.url}

    def route(self, request):
        if request.path.startswith("/resumable/"):  # the address is its own credential
            return self.files.finish_upload(request)
        require(request.headers.get("x-goog-api-key") == self.key, "API key not valid")
        require(int(request.headers.get("x-server-timeout", 10)) >= 10, "Deadline is too short")
        body = _camel_case(request.body)
        called = re.fullmatch(r"/v1(?:beta)?/models/([\w.-]+):(\w+)", request.path)
        if not called:
            return self.files.route(request, body)
        if called[2] == "batchEmbedContents":
            return self._embed(called[1], body["requests"])
        require(called[2] == "generateContent", "No such method", 404)
        return Response(self._generate(called[1], body))

    def error(self, status, message, retry_after=None):
        error = {"code": status, "message": message, "status": STATUSES.get(status, "UNAVAILABLE")}
        if retry_after:
            kind = "type.googleapis.com/google.rpc.RetryInfo"
            error["details"] = [{"@type": kind, "retryDelay": f"{retry_after}s"}]
        return Response({"error": error}, status)

    def _generate(self, model, body):
        _check_config(model, body.get("generationConfig", {}))
        self._check_history(body["contents"])
        tools = {name: value for tool in body.get("tools", []) for name, value in tool.items()}
        if "fileSearch" in tools:
            require(len(tools) == 1, "File Search cannot be mixed with other tools")
            turn = self.next_of(self.files.script["query"], Turn(text="Google's own answer."))
            chunks = self.files.query(tools["fileSearch"], body["contents"][-1]["parts"][0]["text"])
            grounding = {"groundingChunks": chunks}
            return self._reply(turn, self.files.retrieved_tokens, groundingMetadata=grounding)
        self.chats.append(_chat(body))
        self.closing.wait(self.delay)
        return self._reply(self.next_of(self.script, reply()))

    def _check_history(self, contents):
        require(contents and contents[-1]["role"] == "user", "Must end with a user turn")
        unanswered = []
        for content in contents:
            parts = content.get("parts")
            require(content["role"] in ("user", "model"), "Unknown role")
            require(parts and all(part and part != {"text": ""} for part in parts), "Empty content")
            answers = [part["functionResponse"] for part in parts if "functionResponse" in part]
            require(_names(answers) == _names(unanswered), "Each call needs exactly one response")
            calls = [part for part in parts if "functionCall" in part]
            unanswered = [part["functionCall"] for part in calls]
            if calls:
                sent = base64.urlsafe_b64decode(calls[0].get("thoughtSignature", ""))
                issued = self._signatures.get(unanswered[0].get("id"))
                require(sent == issued, "Function call is missing its thought signature")

    def _reply(self, turn, retrieved_tokens=0, **extra):
        if turn == BLOCKED:
            return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        parts = [{"text": turn.reasoning, "thought": True}] if turn.reasoning else []
        parts += [{"text": turn.text}] if turn.text else []
        for place, (name, arguments) in enumerate(turn.calls):
            id = uuid.uuid4().hex[:8]
            parts.append({"functionCall": {"id": id, "name": name, "args": arguments}})
            if place == 0:
                # The first bytes are written differently by the two base64 alphabets.
                self._signatures[id] = b"\xfb\xff\xfe" + os.urandom(20)
                parts[-1]["thoughtSignature"] = base64.b64encode(self._signatures[id]).decode()
        content = {"role": "model", "parts": parts} if parts else {"role": "model"}
        if turn.finish == "CONTINUATION":  # with this, the SDK would go on by itself
            extra["continuationToken"] = base64.b64encode(os.urandom(9)).decode()
        usage = {
            "promptTokenCount": INPUT_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS - THOUGHT_TOKENS,
            "thoughtsTokenCount": THOUGHT_TOKENS,
            "toolUsePromptTokenCount": retrieved_tokens,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS + retrieved_tokens,
        }
        return {
            "candidates": [{"content": content, "finishReason": turn.finish, **extra}],
            "modelVersion": self.model_version,
            **({"usageMetadata": usage} if self.reports_usage else {}),
        }

    def _embed(self, model, inputs):
        require(0 < len(inputs) <= 100, "At most 100 requests can be in one batch")
        embeddings = []
        for each in inputs:
            require(each["model"] == f"models/{model}", "The models differ")
            require(model.endswith("-001") or "taskType" not in each, "No task type on this model")
            text = " ".join(part["text"] for part in each["content"]["parts"])
            require(text, "Empty content")
            self.embedded.append((each.get("taskType"), text))
            embeddings.append({"values": _vector(text, each.get("outputDimensionality", 3072))})
        return Response(self.next_of(self.embedding_script, {"embeddings": embeddings}))


def _vector(text, dimensions):
    """A bag of words, not normalised."""
    values = [0.001] * dimensions
    for word in words_of(re.sub(r"^(task|title): .*? \| (query|text): ", "", text)):
        values[zlib.crc32(word.encode()) % dimensions] += 1
    return values


def _check_config(model, config):
    thinking = config.get("thinkingConfig", {})
    refused = {"temperature", "topP", "topK", "thinkingBudget"} & {*config, *thinking}
    require(not refused, f"Not supported: {refused}")
    level = thinking.get("thinkingLevel", "").upper()
    require(level != "MINIMAL", "No such thinking level")
    takes_none = model.startswith(("gemma", "gemini-2."))
    require(not (level and takes_none), "Thinking level is not supported for this model.")


def _names(calls):
    return sorted((call.get("id", ""), call["name"]) for call in calls)


def _chat(body):
    chat = [("system", part["text"]) for part in body.get("systemInstruction", {}).get("parts", [])]
    for content in body["contents"]:
        for part in content["parts"]:
            if answer := part.get("functionResponse"):
                chat.append(("tool", "".join(map(str, answer["response"].values()))))
            else:
                chat.append((content["role"], part.get("text") or json.dumps(part)))
    return chat


def _camel_case(value):
    """The SDK mixes both casings, and the service takes either."""
    if isinstance(value, list):
        return [_camel_case(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        re.sub(r"_(.)", lambda letter: letter[1].upper(), name): _camel_case(each)
        for name, each in value.items()
    }
