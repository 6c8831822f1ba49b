"""Who has a conversation open. Nothing is stored: pages repeat themselves, and forget in time."""

import time
from typing import Any
from uuid import uuid4

from inbox.live.threads import in_any_thread
from inbox.models import Conversation
from tenants.models import Member
from tenants.scope import tenant

# After hearing a colleague. It is long, since a page in the background may pause its timers.
COMPANY_SECONDS = 120


class Presence:
    """One socket's side of it."""

    def __init__(self, member: Member, layer: Any, channel: str) -> None:
        self.member, self.layer, self.channel = member, layer, channel
        self.tab = uuid4().hex
        self.conversation_id: int | None = None
        self.state = "viewing"
        self._company_until = 0.0

    async def report(self, conversation_id: int | None, is_typing: bool) -> None:
        has_moved = conversation_id != self.conversation_id
        # A transfer can hide it from someone who is limited to their teams.
        if has_moved or not await self._still_sees():
            await self.leave()
            if conversation_id and await self._may_see(conversation_id):
                self.conversation_id = conversation_id
        if self.conversation_id:
            before, self.state = self.state, "typing" if is_typing else "viewing"
            await self.layer.group_add(self._group, self.channel)
            # A process receives its events one by one, and repeats to nobody would crowd them out.
            if has_moved or self.state != before or time.monotonic() < self._company_until:
                await self._say(self.state, has_arrived=has_moved)

    async def leave(self) -> None:
        if self.conversation_id:
            await self.layer.group_discard(self._group, self.channel)
            await self._say("left")
            self.conversation_id = None

    async def hear(self, event: dict[str, Any]) -> dict[str, Any] | None:
        """What to show the page, if it is news about someone else in the open conversation."""
        if event["member_id"] == self.member.pk or event["viewing"] != self.conversation_id:
            return None
        self._company_until = time.monotonic() + COMPANY_SECONDS
        if event["has_arrived"]:
            await self._say(self.state)  # so that they need not wait for our next repeat
        return {name: event[name] for name in ("viewing", "tab", "name", "state")}

    @property
    def _group(self) -> str:
        return f"presence.{self.conversation_id}"

    async def _say(self, state: str, *, has_arrived: bool = False) -> None:
        who = {"member_id": self.member.pk, "name": str(self.member), "tab": self.tab}
        what = {"viewing": self.conversation_id, "state": state, "has_arrived": has_arrived}
        await self.layer.group_send(self._group, {"type": "colleague", **who, **what})

    async def _still_sees(self) -> bool:
        if self.member.team_limit is None or self.conversation_id is None:
            return True
        return bool(await self._may_see(self.conversation_id))

    @in_any_thread
    def _may_see(self, conversation_id: int) -> bool:
        with tenant(self.member.organization_id):
            return Conversation.objects.visible_to(self.member).filter(id=conversation_id).exists()
