"""An organization with every way in, a tool and a team, and the services at their other ends."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from benchmarks.shop import stocked_shop
from tests.inbox.email.mails import settings_for
from tests.stack import LiveTenant, Stack
from tests.standins.gateway import GatewayStandIn
from tests.standins.imap import PASSWORD
from tests.standins.smtp import SmtpServer
from tests.standins.store import Store

OPERATORS, CAPACITY = 3, 2
STORE_SECONDS = 1.5


@dataclass
class Receipts:
    """What the product acknowledged, and so must keep."""

    # Ids, by a text that is sent once. A mail is acknowledged before it has one.
    messages: dict[str, int | None] = field(default_factory=dict)
    takeovers: set[int] = field(default_factory=set)  # conversations
    retries: list[str] = field(default_factory=list)  # their causes


class Shop:
    def __init__(
        self, stack: Stack, model: str, smtp: SmtpServer, gateway: GatewayStandIn, store: Store
    ) -> None:
        self.stack, self.smtp, self.gateway, self.store = stack, smtp, gateway, store
        self.receipts = Receipts()
        self.api = api = stocked_shop(stack)
        self.mailbox_url = api.post("channels", **settings_for(smtp))["webhook_url"]
        key = api.post("keys", name="Gateway", role="gateway")
        self.gateway_path = f"/api/v1/accounts/{key['account_id']}"
        self.gateway_headers = {"api-access-token": key["key"]}
        inbox = {"name": "Gateway", "channel": {"type": "api", "webhook_url": gateway.url}}
        made = stack.http.post(
            f"{self.gateway_path}/inboxes", json=inbox, headers=self.gateway_headers
        )
        self.inbox_id = made.raise_for_status().json()["id"]
        store.add_cancel(api)
        team = api.post("teams", name="Support", member_ids=_hire(stack, api))
        api.configure(agent_model=model, default_team_id=team["id"], routing_needs_presence=False)


@contextmanager
def open_shop(stack: Stack, model: str) -> Iterator[Shop]:
    with SmtpServer(PASSWORD) as smtp, GatewayStandIn() as gateway, Store(STORE_SECONDS) as store:
        yield Shop(stack, model, smtp, gateway, store)


def _hire(stack: Stack, api: LiveTenant) -> list[int]:
    addresses = [f"operator{number}@{api.slug}.example" for number in range(OPERATORS)]
    made = [stack.command("create_member", api.slug, each, "--json") for each in addresses]
    return [
        api.patch(f"members/{json.loads(each)['id']}", capacity=CAPACITY)["id"] for each in made
    ]
