"""A visitor's socket. It says only that something changed, and the page fetches the rest."""

import asyncio
import contextlib
from collections.abc import Container
from typing import Any
from urllib.parse import parse_qsl

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.db import DatabaseError
from django.dispatch import receiver
from redis import RedisError

from inbox.chat.allowances import count_request, holding_socket
from inbox.chat.requests import headers_of
from inbox.chat.visitors import Visitor, find_chat
from inbox.live.events import group_of_visitor
from tenants.actions import settings_changed
from tenants.errors import NotFound, Refused
from tenants.lib.after_commit import broadcast
from tenants.models import Organization
from tenants.scope import tenant

# Browsers can set no header on a socket but its protocols, so the token is offered as a second one.
PROTOCOL = "balcao.chat"
RECHECK_SECONDS = 30


def group_of_chat(organization_id: int) -> str:
    return f"chat.{organization_id}"


@receiver(settings_changed)
def close_sockets_when_off(organization: Organization, changed: Container[str], **_: Any) -> None:
    if "chat_enabled" in changed and not organization.chat_enabled:
        broadcast(group_of_chat(organization.pk), {"type": "turned_off"})


class VisitorConsumer(AsyncJsonWebsocketConsumer):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with contextlib.ExitStack() as self._held:
            try:
                await super().__call__(scope, receive, send)
            except (RedisError, DatabaseError):
                await self.close()  # the page polls until it can reconnect

    async def connect(self) -> None:
        try:
            visitor, self.groups = await self._admit()
            self._held.enter_context(holding_socket(visitor))
        except Refused as refusal:
            await self._refuse(refusal)
            return
        await self._join()
        await self.accept(PROTOCOL)
        self._held.callback(asyncio.create_task(self._recheck_forever()).cancel)

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Visitors write by HTTP; nothing is read from the socket."""

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send_json({"changed": True})

    async def moved(self, event: dict[str, Any]) -> None:
        """Their contact was merged into another, whose events they need from now on."""
        try:
            _visitor, self.groups = await self._admit()
        except Refused:
            await self.close()
            return
        await self._join()
        await self.changed(event)

    async def turned_off(self, event: dict[str, Any]) -> None:
        await self.close()

    async def _recheck_forever(self) -> None:
        """Contacts are erased, events get lost, and a restarted Valkey has forgotten its groups."""
        with contextlib.suppress(Refused, RedisError, DatabaseError):
            while True:
                await asyncio.sleep(RECHECK_SECONDS)
                _visitor, groups = await self._admit()
                if groups != self.groups:
                    break
                await self._join()
        await self.close()

    async def _join(self) -> None:
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)

    async def _refuse(self, refusal: Refused) -> None:
        headers = [(name.encode(), value.encode()) for name, value in headers_of(refusal).items()]
        start = {"status": refusal.status, "headers": headers}
        await self.base_send({"type": "websocket.http.response.start", **start})
        await self.base_send({"type": "websocket.http.response.body", "body": b""})

    @database_sync_to_async
    def _admit(self) -> tuple[Visitor, list[str]]:
        query = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
        site = find_chat(self.scope["url_route"]["kwargs"]["slug"], query.get("site", ""))
        token = "".join(name for name in self.scope["subprotocols"] if name != PROTOCOL)
        visitor = Visitor.holding(token, site, self.scope["client"][0])
        count_request(visitor)
        with tenant(site.organization_id):
            if visitor.contact is None:
                raise NotFound
            return visitor, [
                group_of_visitor(visitor.contact.pk),
                group_of_chat(site.organization_id),
            ]
