"""Imports a stand-in's account with the real command, kills it halfway, and runs it again."""

import argparse
import os
import random
import subprocess
import sys
import time
from typing import Any

from tests.api import eventually
from tests.stack import LiveTenant, Stack
from tests.standins.chatwoot import ACCOUNT, ACTIVITY, OUTGOING, ChatwootStandIn
from tests.standins.receiver import Receiver
from tests.standins.script import DROP, HttpError

PATIENCE_SECONDS = 1800
FAULTS = (HttpError(429, 1), HttpError(502), DROP)
REQUESTS_PER_FAULT = 300
COUNTS = {
    "contacts": "inbox_contact",
    "conversations": "inbox_conversation",
    "unresolved": "inbox_conversation WHERE status <> 'resolved'",
    "assigned": "inbox_conversation WHERE assignee_id IS NOT NULL",
    "labelled": "inbox_labelling",
    "messages": "inbox_message",
    "notes": "inbox_message WHERE private AND kind = 'text'",
    "attachments": "inbox_attachment",
    "saved replies": "inbox_savedreply",
    "articles": "retrieval_document",
    "AI runs": "agents_run",
    "deliveries": "inbox_dispatch",
}
MESSAGES = """
    SELECT split_part(thread_id, '/', 3)::int, text, extract(epoch FROM sent_at)::bigint
    FROM inbox_message m JOIN inbox_conversation c ON c.id = conversation_id ORDER BY 1, m.id
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with (
        ChatwootStandIn() as chatwoot,
        Receiver() as receiver,
        Stack(BALCAO_ALLOW_PRIVATE_URLS="true") as stack,
    ):
        stack.start()
        shop = stack.tenant("en")
        receiver.subscribe(shop)
        fill(chatwoot, shop, options.conversations, random.Random(options.seed))
        chatwoot.script = [
            step for fault in FAULTS * 10 for step in (*[None] * REQUESTS_PER_FAULT, fault)
        ]
        for name, kill_at in ("killed", options.conversations // 2), ("rest", 0), ("repeat", 0):
            started, requests = time.monotonic(), len(chatwoot.requests)
            run(stack, shop, chatwoot, kill_at)
            print(
                f"{name}: {time.monotonic() - started:.0f} s, "
                f"{len(chatwoot.requests) - requests} requests, "
                f"{count(stack, 'conversations')} conversations here"
            )
        is_equal = compare(stack, chatwoot)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    sys.exit(0 if is_equal else "The counts differ.")


def fill(chatwoot: ChatwootStandIn, shop: LiveTenant, size: int, chance: random.Random) -> None:
    ours = chatwoot.agent("Admin", shop.email)
    people = [
        chatwoot.contact(f"Cliente {n}", phone_number=f"+55119{80_000_000 + n}")
        for n in range(size * 3 // 4)
    ]
    for number in range(size):
        length = 45 if number % 50 == 0 else chance.randint(1, 12)
        conversation = chatwoot.conversation(
            chance.choice(people),
            *(f"Mensagem {place} da conversa {number}" for place in range(length)),
            age=chance.uniform(1, 700),
            status=chance.choice(["open", "pending", "snoozed", *["resolved"] * 7]),
            assignee=chance.choice([ours, None]),
            labels=chance.sample(["vip", "troca", "frete"], chance.randint(0, 2)),
        )
        if number % 5 == 0:
            chatwoot.message(conversation, "Nota", OUTGOING, by=ours, private=True)
            chatwoot.message(conversation, "Assigned to Admin", ACTIVITY)
        if number % 10 == 0:
            file = chatwoot.file("foto.bin", chance.randbytes(50_000))
            chatwoot.message(conversation, "Segue a foto", attachments=[file])
    for number in range(30):
        chatwoot.article(f"Artigo {number}", f"O prazo da região {number} é de {number + 2} dias.")
        chatwoot.canned_responses.append({"short_code": f"r{number}", "content": "Olá!"})


def run(stack: Stack, shop: LiveTenant, chatwoot: ChatwootStandIn, kill_at: int) -> None:
    options = ["--url", chatwoot.url, "--account", str(ACCOUNT)]
    command = [sys.executable, "-m", "config", "import_chatwoot", shop.slug, *options]
    environment = {**stack.environment, "CHATWOOT_TOKEN": chatwoot.key}
    with subprocess.Popen(command, env=environment) as process:
        if kill_at:
            eventually(
                lambda: process.poll() is not None or count(stack, "conversations") >= kill_at,
                PATIENCE_SECONDS,
            )
            process.kill()
        elif process.wait():
            sys.exit("The import failed.")


def compare(stack: Stack, chatwoot: ChatwootStandIn) -> bool:
    expected = expected_counts(chatwoot)
    found = {name: count(stack, name) for name in COUNTS}
    for name in COUNTS:
        print(f"{name:14} {expected[name]:6} expected {found[name]:6} here")
    theirs = [
        (id, each["content"], each["created_at"])
        for id, messages in sorted(chatwoot.messages.items())
        for each in messages
    ]
    is_same = stack.sql(MESSAGES) == theirs
    print(f"Every message has its conversation, place, text and time: {is_same}")
    return is_same and found == expected


def expected_counts(chatwoot: ChatwootStandIn) -> dict[str, int]:
    conversations: list[Any] = list(chatwoot.conversations.values())
    messages = [each for thread in chatwoot.messages.values() for each in thread]
    return dict.fromkeys(COUNTS, 0) | {
        "contacts": len(chatwoot.contacts),
        "conversations": len(conversations),
        "unresolved": sum(each["status"] != "resolved" for each in conversations),
        "assigned": sum(bool(each["assignee"]) for each in conversations),
        "labelled": sum(len(each["labels"]) for each in conversations),
        "messages": len(messages),
        "notes": sum(each["private"] for each in messages),
        "attachments": len(chatwoot.storage.files),
        "saved replies": len(chatwoot.canned_responses),
        "articles": sum(map(len, chatwoot.portals.values())),
    }


def count(stack: Stack, name: str) -> int:
    return int(stack.sql(f"SELECT count(*) FROM {COUNTS[name]}")[0][0])


if __name__ == "__main__":
    main()
