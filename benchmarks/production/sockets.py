"""From posting a message until the last open inbox has heard of it."""

import asyncio
import json
import time
from contextlib import AsyncExitStack

import httpx2
import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from benchmarks import report
from benchmarks.production.intake import NOT_YET_DUE
from tests.stack import LiveTenant, Stack

CROWD = 200
MESSAGES, REDRAWS = 100, 3
PAUSE_SECONDS = 0.2
TARGET_SECONDS = 1


def measure(stack: Stack) -> bool:
    shop = stack.tenant()
    shop.configure(**NOT_YET_DUE)
    cookie = stack.log_in(shop)
    times = {count: asyncio.run(_listen(stack, shop, cookie, count)) for count in (1, CROWD)}
    shop.configure(agent_mode="off")
    report.table(
        f"Until the last socket has heard, over {MESSAGES} messages",
        ["sockets", "p50 (ms)", "p95 (ms)", "until each has also fetched the row (ms)"],
        (
            [count, *(round(1000 * s) for s in [*np.percentile(heard, [50, 95]), np.median(drawn)])]
            for count, (heard, drawn) in times.items()
        ),
    )
    return bool(np.percentile(times[CROWD][0], 95) <= TARGET_SECONDS)


async def _listen(
    stack: Stack, shop: LiveTenant, cookie: str, count: int
) -> tuple[list[float], list[float]]:
    url, headers = f"ws://127.0.0.1:{stack.port}/ws/inbox/", {"Cookie": cookie}
    async with AsyncExitStack() as held:
        sockets = [
            await held.enter_async_context(connect(url, additional_headers=headers, proxy=None))
            for _ in range(count)
        ]
        pages = await held.enter_async_context(
            httpx2.AsyncClient(base_url=stack.url, headers=headers, timeout=60, trust_env=False)
        )

        async def hear(socket: ClientConnection, redraws: bool) -> int:
            id = json.loads(await socket.recv())["conversation_id"]
            if redraws:  # as the page does, if the list that it shows is in view
                (await pages.get(f"/inbox/updates/?ids={id}")).raise_for_status()
            return id

        async def one_message(number: int, *, redraws: bool) -> float:
            await asyncio.sleep(PAUSE_SECONDS)
            started = time.perf_counter()
            posting = asyncio.to_thread(shop.say, "Olá!", f"customer-{number}")
            async with asyncio.timeout(60):
                ids = await asyncio.gather(posting, *(hear(each, redraws) for each in sockets))
            assert len(set(ids)) == 1
            return time.perf_counter() - started

        return (
            [await one_message(number, redraws=False) for number in range(MESSAGES)],
            [await one_message(number, redraws=True) for number in range(REDRAWS)],
        )
