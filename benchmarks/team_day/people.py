"""Setting the shop up, and what its customers and operators do, through the API."""

import json
import random
import time
from dataclasses import dataclass
from threading import Event
from typing import Any

import httpx2

from benchmarks.team_day.plan import (
    FIRST_REPLY_SECONDS,
    KEYWORDS,
    OPERATORS,
    TEAMS,
    Operator,
    Visit,
)
from tests.api import Api
from tests.stack import LiveTenant, Stack

GIVE_UP_SECONDS = 180
TRANSFERRED_SHARE = 0.05
BREAKS_A_LOOK = 0.02
# The API makes none.
ADD_LABEL = """
    INSERT INTO inbox_label (organization_id, name, colour)
    SELECT id, %s, 'blue' FROM tenants_organization WHERE slug = %s
"""


@dataclass(frozen=True)
class Desk:
    shop: LiveTenant
    members: dict[int, Operator]
    teams: dict[str, int]


def set_up(stack: Stack) -> Desk:
    shop, members = stack.tenant(), {}
    shop.post("sites", slug="north")
    for each in OPERATORS:
        site = ["--site", each.site] if each.site else []
        made = stack.command(
            "create_member", shop.slug, f"{each.name}@example.com", "--json", *site
        )
        member_id = json.loads(made)["id"]
        shop.patch(f"members/{member_id}", capacity=each.capacity, teams_only=each.teams_only)
        members[member_id] = each
    teams = {}
    for name in TEAMS:
        member_ids = [id for id, each in members.items() if name in each.teams]
        teams[name] = shop.post("teams", name=name, member_ids=member_ids)["id"]
    for name, word in KEYWORDS.items():
        stack.sql(ADD_LABEL, [word, shop.slug])
        then = {"team_id": teams[name], "add_labels": [word]}
        rule = {"if": {"text_contains": word}, "then": then}
        shop.post("rules", name=name, when="handed_off", **rule)
    shop.post("slas", name="First reply", first_response_seconds=FIRST_REPLY_SECONDS)
    shop.configure(
        inbox_debounce_ms=200, default_team_id=teams[TEAMS[0]], routing_needs_presence=False
    )
    return Desk(shop, members, teams)


def visit(customers: Api, each: Visit, dawn: float) -> None:
    time.sleep(max(0, dawn + each.at - time.monotonic()))
    who = {"contact": {"external_id": each.name}, "external_id": each.name}
    insist(customers, "POST", "messages", text=each.text, site=each.site, **who)


def work(desk: Desk, key: Api, member_id: int, seed: int, is_over: Event) -> None:
    """Answers and resolves what is theirs, passes some on, and now and then takes a break."""
    chance = random.Random(f"{seed}:{desk.members[member_id].name}")
    while not is_over.wait(chance.uniform(0.5, 1.5)):
        theirs = insist(key, "GET", f"conversations?status=open&assignee_id={member_id}")
        for conversation in theirs["results"][::-1]:
            path = f"conversations/{conversation['id']}"
            time.sleep(chance.uniform(0.5, 3))
            if chance.random() < TRANSFERRED_SHARE:
                team_id = desk.teams[chance.choice(TEAMS)]
                insist(key, "POST", f"{path}/transfer", team_id=team_id, note="Com vocês")
            else:
                insist(key, "POST", f"{path}/messages", text="Pronto!", external_id=path)
                insist(key, "POST", f"{path}/resolve")
        if chance.random() < BREAKS_A_LOOK:
            insist(desk.shop, "PATCH", f"members/{member_id}", availability="away")
            is_over.wait(chance.uniform(5, 20))
            insist(desk.shop, "PATCH", f"members/{member_id}", availability="available")


def insist(api: Api, method: str, path: str, **body: Any) -> Any:
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while time.monotonic() < deadline:
        try:
            response = api.request(method, path, None if method == "GET" else body)
        except httpx2.TransportError:
            pass
        else:
            if response.status_code < 500:
                return response.raise_for_status().json()
        time.sleep(1)
    raise TimeoutError(f"{method} {path} was refused for {GIVE_UP_SECONDS} s")
