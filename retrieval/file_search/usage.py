"""What Google bills for a File Search query."""

import contextlib
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from django.conf import settings

from retrieval.providers import configured_cost

if TYPE_CHECKING:
    from google.genai.types import GenerateContentResponseUsageMetadata


@dataclass
class Usage:
    tokens: int = 0
    cost_usd: Decimal | None = None  # None with no known price

    def count(self, reported: "GenerateContentResponseUsageMetadata") -> None:
        # The retrieved text is billed as input, and thinking as output.
        read = (reported.prompt_token_count or 0) + (reported.tool_use_prompt_token_count or 0)
        written = (reported.candidates_token_count or 0) + (reported.thoughts_token_count or 0)
        self.tokens = reported.total_token_count or read + written
        self.cost_usd = _cost(settings.GEMINI_MODEL, read, written)


def _cost(model: str, input_tokens: int, output_tokens: int) -> Decimal | None:
    import genai_prices  # slow to load, and most installations never need it

    cost = configured_cost(f"gemini:{model}", input_tokens, output_tokens)
    if cost is None:
        usage = genai_prices.Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        with contextlib.suppress(LookupError):
            cost = genai_prices.calc_price(usage, model, provider_id="google").total_price
    return cost
