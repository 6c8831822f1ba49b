"""A stand-in model that calls the tool, or a person, when it is asked to."""

import threading
from typing import Any

from benchmarks.chaos.people import A_PERSON, CANCEL, ORDER
from tests.standins.gemini import GeminiStandIn
from tests.standins.script import call, handoff


class ObligingModel(GeminiStandIn):
    _request = threading.local()

    def route(self, request: Any) -> Any:
        self._request.last_turn = str(request.body["contents"][-1])
        return super().route(request)

    def next_of(self, script: list[Any], default: Any = None) -> Any:
        if "functionResponse" not in (last_turn := self._request.last_turn):
            if CANCEL in last_turn:
                default = call("cancel_order", {"order": ORDER})
            elif A_PERSON in last_turn:
                default = handoff("CUSTOMER_REQUEST")
        return super().next_of(script, default)
