"""From posting a message until the last of 200 different operators' open inboxes shows it."""

import asyncio
import json
import os
import sys
import time
from contextlib import AsyncExitStack
from typing import Any, NamedTuple

import httpx2
import numpy as np
from websockets.asyncio.client import connect

from benchmarks import report
from benchmarks.inbox.page import BEAT_SECONDS, Page, rows_in
from benchmarks.production.intake import NOT_YET_DUE
from benchmarks.production.usage import processor_seconds
from tests.stack import LiveTenant, Stack

CROWD = 200
TARGET_SECONDS = 1
LONGEST_WAIT_SECONDS = 120


class Round(NamedTuple):
    title: str
    messages: int
    seconds_apart: float
    asks_the_socket: bool = True


ROUNDS = [
    Round("one a second", 60, 1),
    Round("five a second", 100, 0.2),
    Round("one alone, each page making a request", 1, 0, asks_the_socket=False),
]


def measure(stack: Stack) -> bool:
    shop = stack.tenant()
    shop.configure(**NOT_YET_DUE, agent_mode="off")
    arguments = (shop.slug, CROWD, sum(each.messages for each in ROUNDS))
    office = stack.python(f"from benchmarks.inbox.office import furnish; furnish{arguments}")
    stack.sql("ANALYZE")
    results = asyncio.run(_work(stack, shop, **json.loads(office)))
    report.table(
        f"Until the last of {CROWD} pages has it, in ms, and the cores in use meanwhile",
        ["messages", "row p50", "row p95", "counts p50", "counts p95", "web", "PostgreSQL", "load"],
        ([each.title, *figures] for each, figures in zip(ROUNDS, results, strict=True)),
    )
    return bool(results[0][1] <= 1000 * TARGET_SECONDS)


async def _work(
    stack: Stack, shop: LiveTenant, pages: list[dict[str, Any]], customers: list[tuple[int, str]]
) -> list[list[float]]:
    async with AsyncExitStack() as held:
        limits = httpx2.Limits(max_connections=None)
        http = httpx2.AsyncClient(base_url=stack.url, timeout=120, limits=limits, trust_env=False)
        await held.enter_async_context(http)
        tasks = await held.enter_async_context(asyncio.TaskGroup())
        crowd, running, all_are_open = [], [], asyncio.Event()
        for number, each in enumerate(pages):
            url, headers = f"ws://127.0.0.1:{stack.port}/ws/inbox/", {"Cookie": each["cookie"]}
            socket = await connect(url, additional_headers=headers, proxy=None)
            crowd.append(Page(socket, http, **each))
            running.append(tasks.create_task(crowd[-1].run(number * 0.618 % 1, all_are_open)))
        await asyncio.gather(*(page.has_loaded.wait() for page in crowd))
        for page in crowd[::20]:  # or the first messages would wait for templates to be compiled
            await page.fetch_whole()
        all_are_open.set()
        await asyncio.sleep(BEAT_SECONDS)
        results = []
        for round in ROUNDS:
            writers, customers = customers[: round.messages], customers[round.messages :]
            results.append(await _play(stack, shop, crowd, round, dict(writers)))
            print(round.title, results[-1], file=sys.stderr, flush=True)
        await _check(crowd, {id for page in crowd for id in page.row_at})
        for task in running:
            task.cancel()
        await asyncio.gather(*(page.socket.close() for page in crowd))
    return results


async def _play(
    stack: Stack, shop: LiveTenant, crowd: list[Page], round: Round, writers: dict[int, str]
) -> list[float]:
    for page in crowd:
        page.asks_the_socket = round.asks_the_socket
    started, used = time.perf_counter(), processor_seconds(stack)
    posted_at = {}

    async def write(turn: int, id: int) -> None:
        await asyncio.sleep(turn * round.seconds_apart)  # however far behind the server is
        posted_at[id] = time.perf_counter()
        assert await asyncio.to_thread(shop.say, "E a troca?", writers[id]) == id

    await asyncio.gather(*(write(turn, id) for turn, id in enumerate(writers)))
    async with asyncio.timeout(LONGEST_WAIT_SECONDS):
        while any(writers.keys() - page.counts_at.keys() for page in crowd):
            await asyncio.sleep(0.1)
    used, seconds = processor_seconds(stack) - used, time.perf_counter() - started
    waits = [
        [max(moments[id] for moments in each_page) - posted_at[id] for id in writers]
        for each_page in ([page.row_at for page in crowd], [page.counts_at for page in crowd])
    ]
    return [
        *(int(1000 * wait) for each in waits for wait in np.percentile(each, [50, 95])),
        *(used[name] / seconds for name in ("web", "postgres")),
        os.getloadavg()[0],
    ]


async def _check(crowd: list[Page], written: set[int]) -> None:
    """A tenth of the pages must have been sent just the rows that a request gives them."""
    for page in crowd[::10]:
        assert page.shown == rows_in(await page.fetch_rows(written)), page.query
    assert sum(bool(page.shown) for page in crowd) > len(crowd) / 2
