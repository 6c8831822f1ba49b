import asyncio
import contextlib
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from django.db import DatabaseError
from redis import RedisError

from inbox.live.consumers import InboxConsumer
from inbox.redraws.batches import Batches
from inbox.redraws.counts import answer_counts
from inbox.redraws.open_list import Ask, OpenList
from inbox.redraws.rows import answer_rows
from tenants.lib.text import storable

MAX_IDS = 100
LARGEST_ID = 2**63 - 1
# Apart, since counting takes longer, and a new message should not wait for it.
BATCHES = {"rows": Batches(answer_rows), "counts": Batches(answer_counts, rests=True)}
# Pages also fetch everything now and then. A process takes at most one of those in this long.
MS_BETWEEN_REFRESHES = 1500


class RedrawingConsumer(InboxConsumer):
    """Also answers `{"ask": 7, "for": "rows" or "counts", "query": "view=mine", "ids": [1]}`.

    A bare `{"answer": 7}` sends the page to `list_updates`, which has the last word on its login.
    """

    open_sockets = 0

    def __init__(self) -> None:
        super().__init__()
        self._list: OpenList | None = None
        self._answering: dict[str, asyncio.Task[None]] = {}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        RedrawingConsumer.open_sockets += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            RedrawingConsumer.open_sockets -= 1
            for task in self._answering.values():
                task.cancel()

    async def hear(self, said: dict[str, Any]) -> None:
        number, kind = said.get("ask"), str(said.get("for"))
        if type(number) is not int:
            await super().hear(said)
        elif kind in BATCHES and self._is_free_for(kind) and (ask := self._ask_in(said)):
            self._answering[kind] = asyncio.create_task(self._answer(number, kind, ask))
        else:
            await self.send_json({"answer": number})

    def _is_free_for(self, kind: str) -> bool:
        return kind not in self._answering or self._answering[kind].done()

    def _ask_in(self, said: dict[str, Any]) -> Ask | None:
        query, ids = said.get("query"), said.get("ids", [])
        if not self.login or not isinstance(query, str) or not _are_ids(ids):
            return None
        shown = OpenList.of(self.login, storable(query), is_saved=said.get("is_saved") is True)
        if shown != self._list:
            try:
                shown.selection  # noqa: B018 (here, so that a bad one spoils no batch)
            except TooManyFieldsSent:
                return None
            self._list = shown
        return Ask(self._list or shown, tuple(ids))

    async def _answer(self, number: int, kind: str, ask: Ask) -> None:
        answer = await BATCHES[kind].answer(ask)
        if answer and kind == "counts":
            answer["refresh_ms"] = self.open_sockets * MS_BETWEEN_REFRESHES
        with contextlib.suppress(RedisError, DatabaseError, OSError, RuntimeError):  # it is closing
            await self.send_json({"answer": number, **(answer or {})})
            if answer is None:
                await self.channel_layer.send(self.channel_name, {"type": "recheck"})


def _are_ids(ids: object) -> bool:
    if not isinstance(ids, list) or len(ids) > MAX_IDS:
        return False
    return all(type(id) is int and 0 < id <= LARGEST_ID for id in ids)
