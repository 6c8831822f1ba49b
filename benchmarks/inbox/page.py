"""An open inbox without a browser. It asks what `static/js/list.js` asks, at the same moments."""

import asyncio
import itertools
import json
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any

import httpx2
from websockets.asyncio.client import ClientConnection

PAUSE_SECONDS, BEAT_SECONDS, SAFETY_REFRESH_SECONDS = 0.25, 5, 60


class Coalesced:
    def __init__(self, job: Callable[[], Awaitable[None]]) -> None:
        self._job, self._is_wanted = job, asyncio.Event()

    def __call__(self) -> None:
        self._is_wanted.set()

    async def run(self) -> None:
        while await self._is_wanted.wait():
            self._is_wanted.clear()
            await self._job()
            await asyncio.sleep(PAUSE_SECONDS)


class Page:
    def __init__(
        self,
        socket: ClientConnection,
        http: httpx2.AsyncClient,
        cookie: str,
        query: str,
        viewing: int,
    ) -> None:
        self.socket, self.http = socket, http
        self.cookie, self.query, self.viewing = cookie, query, viewing
        self.asks_the_socket = True
        # By conversation: when its row, or its absence, was known here, and then the counts.
        self.row_at: dict[int, float] = {}
        self.counts_at: dict[int, float] = {}
        self.shown: set[int] = set()
        self.has_loaded = asyncio.Event()
        self._changed: set[int] = set()
        self._uncounted: set[int] = set()
        self._wants_all = False
        self._refresh_seconds: float = SAFETY_REFRESH_SECONDS
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._sync, self._count = Coalesced(self._load_list), Coalesced(self._load_counts)
        self._refresh_thread = Coalesced(self._load_thread)

    async def run(self, phase: float, all_are_open: asyncio.Event) -> None:
        """`phase`, from 0 to 1, spreads the timers as if pages had been opened at any moment."""
        self._count()
        await asyncio.gather(
            self._listen(),
            *(each.run() for each in (self._sync, self._count, self._refresh_thread)),
            self._beat(phase),
            self._refresh_now_and_then(phase, all_are_open),
        )

    async def fetch_whole(self) -> None:
        """As a browser does before it connects."""
        address = f"/inbox/{self.viewing}/?{self.query}"
        (await self.http.get(address, headers={"Cookie": self.cookie})).raise_for_status()
        await self._load_thread()

    async def fetch_rows(self, ids: set[int]) -> str:
        return await self._get(f"/inbox/updates/?{self.query}&ids={','.join(map(str, ids))}")

    async def _listen(self) -> None:
        async for text in self.socket:
            news = json.loads(text)
            if "answer" in news:
                self._waiting.pop(news["answer"]).set_result(news)
            elif id := news.get("conversation_id"):
                self._changed.add(id)
                self._sync()
                if id == self.viewing:
                    self._refresh_thread()

    async def _beat(self, phase: float) -> None:
        await asyncio.sleep(phase * BEAT_SECONDS)
        while True:
            await self.socket.send(json.dumps({"viewing": self.viewing, "typing": False}))
            await asyncio.sleep(BEAT_SECONDS)

    async def _refresh_now_and_then(self, phase: float, all_are_open: asyncio.Event) -> None:
        await all_are_open.wait()
        self._count()  # which tells it the pace for that many pages
        await asyncio.sleep(BEAT_SECONDS)
        await asyncio.sleep(phase * self._refresh_seconds)
        while True:
            self._refresh_all()
            await asyncio.sleep(self._refresh_seconds)

    def _refresh_all(self) -> None:
        self._wants_all = True
        self._sync()
        self._refresh_thread()

    async def _load_list(self) -> None:
        if self._changed:
            ids, self._changed = self._changed, set()
            await self._load_changed(ids)
        if self._wants_all:
            self._wants_all = False
            await self._get(f"/inbox/updates/?{self.query}&rows=50")

    async def _load_changed(self, ids: set[int]) -> None:
        if self.asks_the_socket:
            html = (await self._ask("rows", ids=list(ids)))["html"]
            self._uncounted |= ids
            self._count()
        else:
            html = await self.fetch_rows(ids)
            _note_now(self.counts_at, ids)
        _note_now(self.row_at, ids)
        self.shown |= rows_in(html)

    async def _load_counts(self) -> None:
        ids, self._uncounted = self._uncounted, set()
        answer = await self._ask("counts")
        self._refresh_seconds = max(SAFETY_REFRESH_SECONDS, answer["refresh_ms"] / 1000)
        self.has_loaded.set()
        _note_now(self.counts_at, ids)

    async def _load_thread(self) -> None:
        await self._get(f"/inbox/{self.viewing}/updates/?{self.query}&after={2**40}")

    async def _ask(self, kind: str, **more: Any) -> dict[str, Any]:
        number = next(self._numbers)
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        await self.socket.send(json.dumps({"ask": number, "for": kind, "query": self.query} | more))
        return await answer

    async def _get(self, url: str) -> str:
        response = await self.http.get(url, headers={"Cookie": self.cookie, "HX-Request": "true"})
        return response.raise_for_status().text


def rows_in(html: str) -> set[int]:
    return {int(id) for id in re.findall(r'id="row-(\d+)"', html)}


def _note_now(moments: dict[int, float], ids: set[int]) -> None:
    for id in ids:
        moments.setdefault(id, time.perf_counter())
