import asyncio
import contextlib
import json
import time
from importlib import import_module
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer, AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.db import DatabaseError
from redis import RedisError

from inbox.live import open_inboxes
from inbox.live.events import group_of
from inbox.live.presence import Presence
from tenants.access import member_in_session
from tenants.accounts.sockets import group_of_user
from tenants.models import Member, User
from tenants.scope import tenant

RECHECK_SECONDS = 20
COALESCE_SECONDS = 0.1
MAX_FRAMES_PER_SECOND = 30


class InboxConsumer(AsyncJsonWebsocketConsumer):
    """Tells the page which conversations changed, and who else is in the open one."""

    member: Member
    presence: Presence | None = None

    def __init__(self) -> None:
        super().__init__()
        self._chores: list[asyncio.Task[None]] = []
        self._changed: dict[int, None] = {}
        self._has_news = asyncio.Event()
        self._second, self._frames = 0, 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        except (RedisError, DatabaseError):
            await self.close()  # the page reconnects and catches up
        finally:
            for chore in self._chores:
                chore.cancel()

    async def connect(self) -> None:
        member = await self._current_member() if self._is_same_origin() else None
        if member is None:
            await self.close()
            return
        self.member = member
        self.groups = [group_of(member.organization_id), group_of_user(member.user_id)]
        await self._join()
        await self.accept()
        self.presence = Presence(member, self.channel_layer, self.channel_name)
        await self._note_open()
        self._chores = [asyncio.create_task(job) for job in (self._tell(), self._keep_rechecking())]

    async def disconnect(self, code: int) -> None:
        if self.presence:
            await database_sync_to_async(open_inboxes.note_closed)(self.member, self.presence.tab)
            await self.presence.leave()

    async def receive(self, text_data: str | None = None, *args: Any, **kwargs: Any) -> None:
        """Operators write by HTTP. The socket hears only `{"viewing": id, "typing": bool}`."""
        if self.presence is None or self._is_flooding():
            return
        try:
            said = json.loads(text_data or "")
            viewing, is_typing = said["viewing"], said.get("typing") is True
        except (ValueError, TypeError, KeyError, RecursionError):
            return
        await self.presence.report(viewing if type(viewing) is int else None, is_typing)
        await self.send_json({"alive": True})  # a page that hears nothing back reconnects

    async def several(self, message: dict[str, Any]) -> None:
        for event in message["events"]:
            await self.changed(event)

    async def changed(self, event: dict[str, Any]) -> None:
        is_ours = event["organization_id"] == self.member.organization_id
        if not is_ours or not self.member.sees_site(event["site_id"]):
            return
        sees_it = self.member.sees_team(event.get("team_id"))
        if sees_it or self.member.sees_team(event.get("former_team_id")):
            self._changed[event["conversation_id"]] = None
            self._has_news.set()
        presence = self.presence
        if not sees_it and presence and presence.conversation_id == event["conversation_id"]:
            await presence.leave()

    async def colleague(self, event: dict[str, Any]) -> None:
        if self.presence and (news := await self.presence.hear(event)):
            await self.send_json({"colleague": news})

    async def recheck(self, event: Any = None) -> None:
        """On any change of rights the page reconnects, and fetches what it may now see."""
        member = await self._current_member()
        if member and _reach_of(member) == _reach_of(self.member):
            await self._join()  # the layer forgets its groups when Valkey restarts
            await self._note_open()
        else:
            self.member.site_ids = []  # for whatever arrives before the socket is gone
            await self.close()

    async def _tell(self) -> None:
        while await self._has_news.wait():
            self._has_news.clear()
            changed, self._changed = self._changed, {}
            for conversation_id in changed:
                await self.send_json({"conversation_id": conversation_id})
            await asyncio.sleep(COALESCE_SECONDS)

    async def _keep_rechecking(self) -> None:
        """A session may simply expire, and the event about a logout may be lost."""
        with contextlib.suppress(RedisError, DatabaseError):
            while True:
                await asyncio.sleep(RECHECK_SECONDS)
                await self.recheck()
        await self.close()

    async def _join(self) -> None:
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)

    async def _note_open(self) -> None:
        if self.presence:
            await database_sync_to_async(open_inboxes.note_open)(self.member, self.presence.tab)

    def _is_flooding(self) -> bool:
        second = int(time.monotonic())
        self._frames = self._frames + 1 if second == self._second else 1
        self._second = second
        return self._frames > MAX_FRAMES_PER_SECOND

    def _is_same_origin(self) -> bool:
        # Browsers send the session cookie whichever page opens the socket. Programs send no Origin.
        headers = dict(self.scope["headers"])
        origin = headers.get(b"origin")
        return origin is None or urlsplit(origin.decode("latin-1")).netloc == headers.get(
            b"host", b""
        ).decode("latin-1")

    @database_sync_to_async
    def _current_member(self) -> Member | None:
        # Read afresh: the scope's copy knows nothing of a logout or of a new password.
        store = import_module(settings.SESSION_ENGINE).SessionStore
        session = store(self.scope["session"].session_key)
        user = get_user(SimpleNamespace(session=session))  # type: ignore[arg-type]
        member = member_in_session(user, session) if isinstance(user, User) else None
        if member:
            with tenant(member.organization_id):
                _reach_of(member)  # reads their teams now, since the event loop may not query
        return member


def _reach_of(member: Member) -> tuple[object, ...]:
    return member.pk, member.site_ids, member.team_limit


class RefuseSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()
