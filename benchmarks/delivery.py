"""WhatsApp messages through the running stack, while Meta's stand-in and a receiver misbehave."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tests.inbox.whatsapp.storm import MUST_BE_ZERO, Storm
from tests.stack import LiveTenant, Stack
from tests.standins.gemini import GeminiStandIn
from tests.standins.receiver import Receiver
from tests.standins.script import HANG
from tests.standins.whatsapp import WhatsAppStandIn, body_of, signed

POSTS_PER_SECOND = 5
DEBOUNCE_MS = 500
QUIET_SECONDS = 15
PATIENCE_SECONDS = 900
ERROR = '"level": "error"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--customers", type=int, default=50, help="each writes ten messages")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with WhatsAppStandIn() as meta, Receiver() as receiver, GeminiStandIn() as model:
        environment = {**meta.environment, **model.environment, "BALCAO_ALLOW_PRIVATE_URLS": "true"}
        with Stack(**environment) as stack:
            stack.start()
            shop = stack.tenant("en")
            shop.configure(inbox_debounce_ms=DEBOUNCE_MS)
            receiver.subscribe(shop)
            url = shop.post("channels", **meta.credentials())["webhook_url"]
            storm = Storm(options.seed, options.customers, meta, receiver, model, stall=HANG)

            def post(*values: Any) -> None:
                body = body_of(*values)
                stack.http.post(url, content=body, headers=signed(body)).raise_for_status()

            started = time.monotonic()
            write(storm, post)
            written = time.monotonic()
            settle(storm, shop, post)
            settling = time.monotonic() - written - QUIET_SECONDS
            counts = storm.counts(shop)
            for name, count in counts.items():
                print(f"{count:6} {name}")
            print(f"Posted in {written - started:.0f} s, and settled {settling:.0f} s later")
            memory = sum(child.memory_full_info().pss for child in stack.children()) >> 20
            print(f"Memory (PSS): {memory} MB")
            errors = [line for line in stack.log.splitlines() if ERROR in line]
            print(f"Errors logged: {len(errors)}; load average {os.getloadavg()[0]:.1f}")
            print(*errors, sep="\n")
    sys.exit(any(counts[name] for name in MUST_BE_ZERO))


def write(storm: Storm, post: Callable[..., None]) -> None:
    with ThreadPoolExecutor(16) as threads:
        posts = []
        for value in storm.posts:
            posts += [threads.submit(post, one) for one in [value, *storm.statuses()]]
            time.sleep(1 / POSTS_PER_SECOND)
    for posted in posts:
        posted.result()


def settle(storm: Storm, shop: LiveTenant, post: Callable[..., None]) -> None:
    """Until nothing is pending and no count moves, since statuses wait in a queue of their own."""
    deadline, before = time.monotonic() + PATIENCE_SECONDS, None
    while time.monotonic() < deadline:
        for _ in range(QUIET_SECONDS):
            if statuses := storm.statuses():
                post(*statuses)
            time.sleep(1)
        if shop.get(f"webhooks/{storm.receiver.id}/deliveries?status=pending&limit=1")["results"]:
            continue
        counts = storm.counts(shop)
        if counts == before and not counts["answers pending"]:
            return
        before = counts


if __name__ == "__main__":
    main()
