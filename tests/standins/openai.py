"""Chat completions, as strict as the strictest of OpenAI, Ollama, llama.cpp and vLLM."""

import email
import itertools
import json
import uuid

from tests.standins.script import BLOCKED, INPUT_TOKENS, OUTPUT_TOKENS, Turn, reply
from tests.standins.server import Response, StandIn, require

FINISH_REASONS = {"SAFETY": "content_filter", "MAX_TOKENS": "length", "CONTINUATION": "length"}
TOOLS_NEED_RESPONSES = ("gpt-5.6", "gpt-6")


class OpenAIStandIn(StandIn):
    model = "openai:gpt-4o-mini"
    model_version = "gpt-4o-mini-2024-07-18"
    path = "/v1/chat/completions"

    @property
    def environment(self):
        return {"OPENAI_API_KEY": self.key, "OPENAI_BASE_URL": f"{self.url}/v1"}

    @property
    def chats(self):
        """Each request to the model as (role, text), in the roles system, user, model and tool."""
        return [
            [
                (message["role"].replace("assistant", "model"), message.get("content") or "")
                for message in request.body["messages"]
            ]
            for request in self.requests
            if request.path == self.path
        ]

    def route(self, request):
        expected = f"Bearer {self.key}"
        require(not self.key or request.headers.get("authorization") == expected, "Bad key", 401)
        if request.path == "/v1/audio/transcriptions":
            return self._transcribe(request)
        require((request.method, request.path) == ("POST", self.path), "No path", 404)
        self.check(request.body)
        self.closing.wait(self.delay)
        turn = self.next_of(self.script, reply())
        return Response(self.completion(Turn(finish="SAFETY") if turn == BLOCKED else turn))

    def _transcribe(self, request):
        head = f"Content-Type: {request.headers['content-type']}\n\n".encode()
        parts = email.message_from_bytes(head + request.content).get_payload()
        form = {part.get_param("name", header="content-disposition"): part for part in parts}
        require(form["model"].get_payload(), "A model is required")
        require(form["file"].get_filename().endswith(".wav"), "Unsupported file format")
        require(form["file"].get_payload(decode=True).startswith(b"RIFF"), "Invalid file format")
        return Response({"text": self.next_of(self.script, Turn()).text})

    def error(self, status, message, retry_after=None):
        body = {"error": {"message": message, "type": "error", "param": None, "code": None}}
        return Response(body, status, {"Retry-After": retry_after} if retry_after else {})

    def check(self, body):
        _check(body)

    def completion(self, turn):
        message = {"role": "assistant", "content": turn.text or None}
        if turn.reasoning:
            message["reasoning_content"] = turn.reasoning
        if turn.calls:
            message["tool_calls"] = [_tool_call(*each) for each in turn.calls]
        whole = "tool_calls" if turn.calls else "stop"
        finish = whole if turn.finish == "STOP" else FINISH_REASONS.get(turn.finish, turn.finish)
        usage = {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        return {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "object": "chat.completion",
            "created": 1_798_000_000,
            "model": self.model_version,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            **({"usage": usage} if self.reports_usage else {}),
        }


def _tool_call(name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    function = {"name": name, "arguments": text}
    return {"id": f"call_{uuid.uuid4().hex[:9]}", "type": "function", "function": function}


def _check(body):
    require(body.get("model") and not body.get("stream"), "A model, and no stream")
    require(not {"temperature", "top_p"} & set(body), "Reasoning models refuse sampling values")
    refuses_tools = body["model"].startswith(TOOLS_NEED_RESPONSES)
    require(not (refuses_tools and body.get("tools")), "Function tools need /v1/responses")
    require(isinstance(body.get("tool_choice", ""), str), "tool_choice must be a string")
    for tool in body.get("tools", []):
        require(tool["function"]["parameters"]["type"] == "object", "Parameters must be an object")
    roles = [message["role"] for message in body["messages"]]
    roles = roles[1:] if roles[0] == "system" else roles
    require(set(roles) <= {"user", "assistant", "tool"}, "Only one system message, at the start")
    require(roles[0] == "user" and roles[-1] != "assistant", "Must start and end with the user")
    for before, after in itertools.pairwise(roles):
        alternates = (before == "assistant") != (after == "assistant")
        require(alternates or before == after == "tool", "Roles must alternate")
    unanswered = set()
    for message in body["messages"]:
        if message["role"] == "tool":
            require(message["tool_call_id"] in unanswered, "A tool message answers no call")
            unanswered.remove(message["tool_call_id"])
        else:
            require(not unanswered, "A tool call was not answered")
            unanswered = {call["id"] for call in message.get("tool_calls", [])}
            require(unanswered or message.get("content"), "An empty message")
