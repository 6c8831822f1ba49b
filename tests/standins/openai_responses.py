"""OpenAI's own Responses API, with a reasoning model."""

import json
import uuid

from tests.standins.openai import OpenAIStandIn
from tests.standins.script import INPUT_TOKENS, OUTPUT_TOKENS
from tests.standins.server import require

INCOMPLETE = {
    "SAFETY": "content_filter",
    "MAX_TOKENS": "max_output_tokens",
    "CONTINUATION": "max_output_tokens",
}


class ResponsesStandIn(OpenAIStandIn):
    model = "openai:gpt-5.6"
    model_version = "gpt-5.6"
    path = "/v1/responses"

    @property
    def environment(self):
        return super().environment | {"BALCAO_OPENAI_API": "responses"}

    @property
    def chats(self):
        return [_chat(request.body) for request in self.requests if request.path == self.path]

    def check(self, body):
        require(body.get("model") and not body.get("stream"), "A model, and no stream")
        refused = {"temperature", "top_p", "messages", "max_tokens"} & set(body)
        require(not refused, f"Unsupported parameter: {refused}")
        for tool in body.get("tools", []):
            _check_tool(tool)
        if body.get("store") is False:
            require("previous_response_id" not in body, "Previous response not found")
            for item in _of_type(body, "reasoning"):
                require(item.get("encrypted_content"), "Items are not persisted", 404)
        calls, outputs = (
            sorted(item["call_id"] for item in _of_type(body, kind))
            for kind in ("function_call", "function_call_output")
        )
        require(calls == outputs, "Each function call needs exactly one output")
        if any("id" in call for call in _of_type(body, "function_call")):
            require(_of_type(body, "reasoning"), "A call was provided without its reasoning item")

    def completion(self, turn):
        summary = [{"type": "summary_text", "text": turn.reasoning}] if turn.reasoning else []
        output = [_item("rs", type="reasoning", summary=summary, encrypted_content="gAAAA")]
        if turn.text:
            content = [{"type": "output_text", "text": turn.text, "annotations": []}]
            output.append(_item("msg", type="message", role="assistant", content=content))
        for name, arguments in turn.calls:
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            call = {"call_id": f"call_{uuid.uuid4().hex[:9]}", "name": name, "arguments": text}
            output.append(_item("fc", type="function_call", **call))
        reason = turn.finish != "STOP" and INCOMPLETE.get(turn.finish, turn.finish)
        usage = {
            "input_tokens": INPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": OUTPUT_TOKENS,
            "output_tokens_details": {"reasoning_tokens": 40},
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        return {
            "id": f"resp_{uuid.uuid4().hex}",
            "object": "response",
            "created_at": 1_798_000_000,
            "model": self.model_version,
            "status": "incomplete" if reason else "completed",
            "incomplete_details": {"reason": reason} if reason else None,
            "output": output,
            "usage": usage if self.reports_usage else None,
        }


def _item(prefix, **fields):
    return {"id": f"{prefix}_{uuid.uuid4().hex}", "status": "completed", **fields}


def _of_type(body, kind):
    return [item for item in body["input"] if item.get("type") == kind]


def _check_tool(tool):
    require(tool["type"] == "function" and tool.get("name"), "Missing parameter: tools[].name")
    schema = tool["parameters"]
    require(schema["type"] == "object", "Parameters must be an object")
    if tool.get("strict"):
        require(schema.get("additionalProperties") is False, "Strict tools allow no extras")
        require(set(schema["required"]) == set(schema["properties"]), "All must be required")


def _chat(body):
    chat = [("system", body["instructions"])]
    for item in body["input"]:
        if item.get("type") == "function_call_output":
            chat.append(("tool", item["output"]))
        elif content := item.get("role") and item["content"]:
            text = content if isinstance(content, str) else "".join(map(_part, content))
            chat.append((item["role"].replace("assistant", "model"), text))
    return chat


def _part(part):
    return part.get("text") or json.dumps(part)
