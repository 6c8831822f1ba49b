"""Gathers what pages ask while earlier asks are being answered, and answers it in one go."""

import asyncio
import time
from collections.abc import Callable, Sequence

import structlog
from django.db import connection, transaction

from inbox.live.logins import unchanged
from inbox.live.threads import in_any_thread
from inbox.redraws.open_list import Answer, Ask
from tenants.scope import tenant

log = structlog.get_logger(__name__)

# Pages hear of a change at the same moment, and ask within about this long of each other.
GATHER_SECONDS = 0.02
LONGEST_REST_SECONDS = 2

Answers = dict[Ask, Answer]


class Batches:
    """One runs at a time, so all the pages take one thread, and organizations take turns.

    With `rests`, an organization waits after each batch for as long as that one took.
    """

    def __init__(
        self, answer_all: Callable[[Sequence[Ask]], Answers], *, rests: bool = False
    ) -> None:
        self._answer_all, self._rests = answer_all, rests
        self._rests_until: dict[int, float] = {}  # by organization
        self._gathering: dict[int, tuple[list[Ask], asyncio.Task[Answers]]] = {}
        self._turn = asyncio.Lock()

    async def answer(self, ask: Ask) -> Answer | None:
        """None if the login has changed in any way, or if the batch failed."""
        organization_id = ask.list.member.organization_id
        if organization_id not in self._gathering:
            self._gathering[organization_id] = [], asyncio.create_task(self._run(organization_id))
        asks, batch = self._gathering[organization_id]
        asks.append(ask)
        return (await asyncio.shield(batch)).get(ask)  # a socket that closes cancels no other's

    async def _run(self, organization_id: int) -> Answers:
        wait = GATHER_SECONDS
        while True:
            await asyncio.sleep(wait)
            async with self._turn:
                wait = self._rests_until.pop(organization_id, 0) - time.monotonic()
                if wait <= 0:
                    return await self._answer_gathered(organization_id)

    async def _answer_gathered(self, organization_id: int) -> Answers:
        asks, _batch = self._gathering.pop(organization_id)
        began = time.monotonic()
        try:
            answers: Answers = await in_any_thread(self._read)(organization_id, asks)
        except Exception as error:
            log.warning("lists_not_redrawn", error_type=type(error).__name__)
            return {}
        if self._rests:
            now = time.monotonic()
            self._rests_until[organization_id] = now + min(now - began, LONGEST_REST_SECONDS)
        return answers

    def _read(self, organization_id: int, asks: list[Ask]) -> Answers:
        with tenant(organization_id), transaction.atomic():
            # Rights and rows are then those of one moment, however long the batch takes.
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            valid = unchanged([ask.list.login for ask in asks])
            return self._answer_all([ask for ask in asks if ask.list.login in valid])
