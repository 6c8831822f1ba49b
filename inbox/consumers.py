import asyncio
import contextlib
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer, AsyncWebsocketConsumer
from django.db import DatabaseError
from redis import RedisError

from inbox.realtime import group_of
from tenants.access import find_member
from tenants.models import Member, User

RECHECK_SECONDS = 20


class InboxConsumer(AsyncJsonWebsocketConsumer):
    member: Member
    _rechecks: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        except (RedisError, DatabaseError):
            await self.close()  # the page reconnects and catches up
        finally:
            if self._rechecks:
                self._rechecks.cancel()

    async def connect(self) -> None:
        member = await self._current_member() if self._is_same_origin() else None
        if member is None:
            await self.close()
            return
        self.member = member
        self.groups = [group_of(member.organization_id)]
        await self._join()
        await self.accept()
        self._rechecks = asyncio.create_task(self._recheck_forever())

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Operators write by HTTP; nothing is read from the socket."""

    async def changed(self, event: dict[str, Any]) -> None:
        if self.member.sees_site(event["site_id"]):
            await self.send_json({"conversation_id": event["conversation_id"]})

    async def _recheck_forever(self) -> None:
        """Rights change, sessions end, and the layer forgets its groups when Valkey restarts."""
        with contextlib.suppress(RedisError, DatabaseError):
            while True:
                await asyncio.sleep(RECHECK_SECONDS)
                member = await self._current_member()
                if member is None or member.pk != self.member.pk:
                    break
                self.member = member
                await self._join()
        await self.close()

    async def _join(self) -> None:
        await self.channel_layer.group_add(self.groups[0], self.channel_name)

    def _is_same_origin(self) -> bool:
        # Browsers send the session cookie whichever page opens the socket. Programs send no Origin.
        headers = dict(self.scope["headers"])
        origin = headers.get(b"origin")
        return origin is None or urlsplit(origin.decode("latin-1")).netloc == headers.get(
            b"host", b""
        ).decode("latin-1")

    @database_sync_to_async
    def _current_member(self) -> Member | None:
        user, session = self.scope["user"], self.scope["session"]
        is_logged_in = isinstance(user, User) and session.exists(session.session_key)
        return find_member(user) if is_logged_in else None


class RefuseSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()
