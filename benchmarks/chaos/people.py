"""Customers and operators, who retry as real clients do."""

import random
import time
from dataclasses import dataclass, field
from typing import Any

import httpx2

from benchmarks.shop import QUESTIONS
from tests.stack import LiveTenant

MESSAGES_EACH = 10
ARRIVAL_SECONDS = 40
TAKEN_OVER_SHARE = 0.25
GIVE_UP_SECONDS = 180


@dataclass
class Receipts:
    """What the product acknowledged, and so must keep."""

    messages: dict[str, int] = field(default_factory=dict)  # ids, by a text that is sent once
    takeovers: set[int] = field(default_factory=set)  # conversations
    retries: list[str] = field(default_factory=list)  # their causes


class Customer:
    def __init__(self, name: str, seed: int, shop: LiveTenant, receipts: Receipts) -> None:
        self.name, self.shop, self.receipts = name, shop, receipts
        self.chance = random.Random(f"{seed}:{name}")
        self.sent = self.conversation_id = 0

    def visit(self, debounce: float) -> None:
        chance = self.chance
        time.sleep(chance.uniform(0, ARRIVAL_SECONDS))
        meets_an_operator = chance.random() < TAKEN_OVER_SHARE
        self._write_burst()
        while self.sent < MESSAGES_EACH:
            # Some write again while the model is still thinking, and most wait for longer.
            is_hasty = chance.random() < 0.25
            time.sleep(debounce + (chance.uniform(0, 1) if is_hasty else chance.uniform(3, 15)))
            self._write_burst()
            if meets_an_operator:
                meets_an_operator = False
                self._be_taken_over(debounce)

    def _write_burst(self) -> None:
        for _ in range(min(self.chance.randint(1, 5), MESSAGES_EACH - self.sent)):
            time.sleep(self.chance.uniform(0.1, 1.5))
            self.sent += 1
            external_id = f"{self.name}-{self.sent}"
            text = f"{self.chance.choice(QUESTIONS)} ({external_id})"
            contact = {"external_id": self.name}
            stored = self._insist("messages", contact=contact, text=text, external_id=external_id)
            self.receipts.messages[text] = stored["id"]
            self.conversation_id = stored["conversation_id"]

    def _be_taken_over(self, debounce: float) -> None:
        time.sleep(debounce + self.chance.uniform(-1, 1.5))  # when the agent is at work
        self._insist(f"conversations/{self.conversation_id}/take-over")
        self.receipts.takeovers.add(self.conversation_id)
        if self.chance.random() < 0.5:
            time.sleep(self.chance.uniform(0, 10))
            self._insist(f"conversations/{self.conversation_id}/hand-back")

    def _insist(self, path: str, **body: Any) -> Any:
        deadline, pause = time.monotonic() + GIVE_UP_SECONDS, 0.25
        while time.monotonic() < deadline:
            try:
                response = self.shop.request("POST", path, body)
            except httpx2.TransportError:
                self.receipts.retries.append("no answer")
            else:
                if response.status_code < 500:
                    return response.raise_for_status().json()
                self.receipts.retries.append(str(response.status_code))
            time.sleep(pause := min(pause * 2, 4))
        raise TimeoutError(f"POST {path} was refused for {GIVE_UP_SECONDS} s")
