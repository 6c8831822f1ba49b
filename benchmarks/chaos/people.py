"""Customers and operators, who retry as real clients do."""

import random
import time
from typing import Any

import httpx2

from benchmarks.chaos.shops import Shop
from benchmarks.shop import QUESTIONS
from tests.inbox.email.mails import mail, reply_to

MESSAGES_EACH = 10
ARRIVAL_SECONDS = 40
ORDER = "48213"
CANCEL = f"quero cancelar o pedido {ORDER}"
A_PERSON = "quero falar com um atendente"
GIVE_UP_SECONDS = 180


class Customer:
    """Writes through the API."""

    messages = MESSAGES_EACH
    taken_over_share = 0.25

    def __init__(self, number: int, seed: int, shop: Shop) -> None:
        self.number, self.name, self.shop = number, f"c{number}", shop
        self.chance = random.Random(f"{seed}:{number}")
        self.sent = self.conversation_id = 0

    def visit(self, debounce: float) -> None:
        chance = self.chance
        time.sleep(chance.uniform(0, ARRIVAL_SECONDS))
        meets_an_operator = chance.random() < self.taken_over_share
        self._write_burst()
        while self.sent < self.messages:
            # Some write again while the model is still thinking, and most wait for longer.
            is_hasty = chance.random() < 0.25
            time.sleep(debounce + (chance.uniform(0, 1) if is_hasty else chance.uniform(3, 15)))
            self._write_burst()
            if meets_an_operator:
                meets_an_operator = False
                self._be_taken_over(debounce)

    def _write_burst(self) -> None:
        for _ in range(min(self.chance.randint(1, 5), self.messages - self.sent)):
            time.sleep(self.chance.uniform(0.1, 1.5))
            self.sent += 1
            external_id = f"{self.name}-{self.sent}"
            text = f"{self._words()} ({external_id})"
            self.shop.receipts.messages[text] = self._send(text, external_id)

    def _words(self) -> str:
        return self.chance.choice(QUESTIONS)

    def _send(self, text: str, external_id: str) -> int | None:
        contact = {"external_id": self.name}
        stored = self._post("messages", contact=contact, text=text, external_id=external_id)
        self.conversation_id = stored["conversation_id"]
        return stored["id"]

    def _be_taken_over(self, debounce: float) -> None:
        time.sleep(debounce + self.chance.uniform(-1, 1.5))  # when the agent is at work
        self._post(f"conversations/{self.conversation_id}/take-over")
        self.shop.receipts.takeovers.add(self.conversation_id)
        if self.chance.random() < 0.5:
            time.sleep(self.chance.uniform(0, 10))
            self._post(f"conversations/{self.conversation_id}/hand-back")

    def _post(self, path: str, **body: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.shop.api.key}"}
        return self._insist(f"/api/v1/{path}", json=body, headers=headers).json()

    def _insist(self, path: str, **request: Any) -> httpx2.Response:
        deadline, pause = time.monotonic() + GIVE_UP_SECONDS, 0.25
        while time.monotonic() < deadline:
            try:
                response = self.shop.stack.http.post(path, **request)
            except httpx2.TransportError:
                self.shop.receipts.retries.append("no answer")
            else:
                if response.status_code < 500:
                    return response.raise_for_status()
                self.shop.receipts.retries.append(str(response.status_code))
            time.sleep(pause := min(pause * 2, 4))
        raise TimeoutError(f"POST {path} was refused for {GIVE_UP_SECONDS} s")


class ByGateway(Customer):
    def _send(self, text: str, external_id: str) -> int | None:
        if not self.conversation_id:
            self.conversation_id = self._open_chat()
        path = f"conversations/{self.conversation_id}/messages"
        return self._call(path, content=text, message_type="incoming", source_id=external_id)["id"]

    def _open_chat(self) -> int:
        number, inbox_id = f"55119888{self.number:05}", self.shop.inbox_id
        details = {"phone_number": f"+{number}", "identifier": f"{number}@s.whatsapp.net"}
        contact = self._call("contacts", inbox_id=inbox_id, name=self.name, **details)["payload"]
        return self._call("conversations", contact_id=contact["contact"]["id"], inbox_id=inbox_id)[
            "id"
        ]

    def _call(self, path: str, **body: Any) -> Any:
        path = f"{self.shop.gateway_path}/{path}"
        return self._insist(path, json=body, headers=self.shop.gateway_headers).json()


class ByMail(Customer):
    messages, taken_over_share = 4, 0
    last = None

    def _send(self, text: str, external_id: str) -> int | None:
        sender = f"{self.name}@customer.example"
        self.last = (
            reply_to(self.last, text, sender=sender) if self.last else mail(text, "", sender)
        )
        headers = {"Content-Type": "message/rfc822"}
        self._insist(self.shop.mailbox_url, content=bytes(self.last), headers=headers)
        return None


class Cancelling(Customer):
    messages = 1

    def _words(self) -> str:
        self.shop.store.orders[self.name, ORDER] = {}
        return CANCEL


class WantsAPerson(Customer):
    messages = 1

    def _words(self) -> str:
        return A_PERSON


# Of each organization.
CROWD = [
    *[Customer] * 18,
    *[ByGateway] * 10,
    *[ByMail] * 10,
    *[Cancelling] * 8,
    *[WantsAPerson] * 4,
]
