import asyncio
import contextlib
import json
import random
import time
from typing import Any
from urllib.parse import urlsplit

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer, AsyncWebsocketConsumer
from django.db import DatabaseError
from redis import RedisError

from inbox.live import open_inboxes
from inbox.live.events import group_of
from inbox.live.logins import Login, current_login
from inbox.live.presence import Presence
from inbox.live.threads import in_any_thread
from tenants.accounts.sockets import group_of_user
from tenants.models import Member

RECHECK_SECONDS = 20
COALESCE_SECONDS = 0.1
MAX_FRAMES_PER_SECOND = 30


class InboxConsumer(AsyncJsonWebsocketConsumer):
    """Tells the page which conversations changed, and who else is in the open one."""

    member: Member
    login: Login | None = None
    presence: Presence | None = None

    def __init__(self) -> None:
        super().__init__()
        self._chores: list[asyncio.Task[None]] = []
        self._changed: dict[int, None] = {}
        self._has_news = asyncio.Event()
        self._whereabouts = asyncio.Queue[tuple[int | None, bool]](MAX_FRAMES_PER_SECOND)
        self._second, self._frames = 0, 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        except (RedisError, DatabaseError):
            await self.close()  # the page reconnects and catches up
        finally:
            for chore in self._chores:
                chore.cancel()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first wait for a thread, to close connections that no handler leaves open.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.login = await self._current_login() if self._is_same_origin() else None
        if self.login is None:
            await self.close()
            return
        self.member = member = self.login.member
        self.groups = [group_of(member.organization_id), group_of_user(member.user_id)]
        await self._join()
        await self.accept()
        self.presence = Presence(member, self.channel_layer, self.channel_name)
        await self._note_open()
        jobs = self._tell(), self._keep_rechecking(), self._keep_reporting(self.presence)
        self._chores = [asyncio.create_task(job) for job in jobs]

    async def disconnect(self, code: int) -> None:
        for chore in self._chores:
            chore.cancel()
        if self.presence:
            await database_sync_to_async(open_inboxes.note_closed)(self.member, self.presence.tab)
            await self.presence.leave()

    async def receive(self, text_data: str | None = None, *args: Any, **kwargs: Any) -> None:
        if self.presence is None or self._is_flooding():
            return
        try:
            said = json.loads(text_data or "")
        except (ValueError, RecursionError):
            return
        if isinstance(said, dict):
            await self.hear(said)

    async def hear(self, said: dict[str, Any]) -> None:
        """Operators write by HTTP. Here a page says `{"viewing": id, "typing": bool}`."""
        if "viewing" in said and not self._whereabouts.full():
            viewing = said["viewing"] if type(said["viewing"]) is int else None
            self._whereabouts.put_nowait((viewing, said.get("typing") is True))

    async def several(self, message: dict[str, Any]) -> None:
        for event in message["events"]:
            await self.changed(event)

    async def changed(self, event: dict[str, Any]) -> None:
        is_ours = self.login and event["organization_id"] == self.member.organization_id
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
        login = await self._current_login()
        if login and _reach_of(login.member) == _reach_of(self.member):
            self.login = login
            await self._join()  # the layer forgets its groups when Valkey restarts
            await self._note_open()
        else:
            self.login = None  # for whatever arrives before the socket is gone
            await self.close()

    async def _tell(self) -> None:
        while await self._has_news.wait():
            self._has_news.clear()
            changed, self._changed = self._changed, {}
            for conversation_id in changed:
                await self.send_json({"conversation_id": conversation_id})
            await asyncio.sleep(COALESCE_SECONDS)

    async def _keep_reporting(self, presence: Presence) -> None:
        """It takes several round trips, which news of a message must not wait behind."""
        with contextlib.suppress(RedisError, DatabaseError):
            while True:
                await presence.report(*await self._whereabouts.get())
                await self.send_json({"alive": True})  # a page that hears nothing back reconnects
        await self.close()

    async def _keep_rechecking(self) -> None:
        """A session may simply expire, and the event about a logout may be lost."""
        with contextlib.suppress(RedisError, DatabaseError):
            # After a restart all pages connect together, and would go on being checked together.
            await asyncio.sleep(random.uniform(RECHECK_SECONDS / 2, RECHECK_SECONDS))
            while True:
                await self.recheck()
                await asyncio.sleep(RECHECK_SECONDS)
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

    @in_any_thread
    def _current_login(self) -> Login | None:
        # Read afresh: the scope's copy knows nothing of a logout or of a new password.
        return current_login(self.scope["session"].session_key, self.login)


def _reach_of(member: Member) -> tuple[object, ...]:
    return member.pk, member.site_ids, member.team_limit


class RefuseSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()
