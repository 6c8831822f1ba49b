import contextlib
import re
import time
from typing import Any

from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.models.wrapper import WrapperModel

from agents.llm.screening import UnfitOutput
from agents.work import Work, milliseconds_since
from retrieval.providers import configured_cost
from tenants.lib.text import storable

UNFINISHED = ("length", "content_filter", "error")


class Metered(WrapperModel):
    """Writes each request into the trace, and turns a blocked or cut-off reply into a failure."""

    def __init__(self, model: Model, work: Work) -> None:
        super().__init__(model)
        self._work = work

    async def request(self, *args: Any, **kwargs: Any) -> ModelResponse:
        started = time.monotonic()
        step: dict[str, Any] = {"kind": "model", "calls": []}
        self._work.steps.append(step)
        try:
            response = await super().request(*args, **kwargs)
        finally:
            step["ms"] = milliseconds_since(started)
        step["calls"] = [storable(call.tool_name[:60]) for call in response.tool_calls]
        self._work.model_version = storable(response.model_name or "")[:200]
        if self._work.audience.organization.model_profile.uses_tokens:
            self._count(response)
        if response.finish_reason in UNFINISHED:
            raise UnfitOutput(f"the reply was blocked or cut off ({_ending_of(response)})")
        if not response.tool_calls and not (response.text or "").strip():
            raise UnfitOutput("the reply was empty")
        return response

    def _count(self, response: ModelResponse) -> None:
        work, usage = self._work, response.usage
        work.input_tokens += usage.input_tokens
        work.output_tokens += usage.output_tokens
        # With no known price, or no usage reported, the cost stays empty.
        with contextlib.suppress(LookupError, ValueError):
            model = work.audience.organization.agent_model
            cost = configured_cost(model, usage.input_tokens, usage.output_tokens)
            if cost is None:
                cost = response.cost().total_price
            work.cost_usd = (work.cost_usd or 0) + cost


def _ending_of(response: ModelResponse) -> str:
    """The provider's own word for it, if it is only a word: this goes into the log."""
    details = response.provider_details or {}
    word = str(details.get("block_reason") or details.get("finish_reason") or "")
    return word if re.fullmatch(r"[A-Za-z_]{1,40}", word) else str(response.finish_reason)
