"""The channel layer, taking all the events that wait for a process in one go.

channels_redis takes them one by one, each in many turns of the event loop. With hundreds of sockets
a turn is long, and a few events a second would leave the pages further and further behind.
"""

import asyncio
from typing import Any

from channels_redis.core import RedisChannelLayer

EVENTS_AT_ONCE = 500

Addressed = tuple[str | list[str], dict[str, Any]]


class DrainingLayer(RedisChannelLayer):
    async def receive_single(self, channel: str) -> Addressed:
        first: Addressed = await super().receive_single(channel)
        if "!" not in channel:  # it is not this process's alone
            return first
        self._buffer(*first)
        # One socket receives for all, and its closing must not lose the others' events.
        await asyncio.shield(self._drain(channel))
        return [], {}

    async def _drain(self, channel: str) -> None:
        connection = self.connection(self.consistent_hash(channel))
        for content, _score in await connection.zpopmin(self.prefix + channel, EVENTS_AT_ONCE):
            event = self.deserialize(content)
            self._buffer(event.pop("__asgi_channel__"), event)

    def _buffer(self, channels: str | list[str], event: dict[str, Any]) -> None:
        for channel in [channels] if isinstance(channels, str) else channels:
            self.receive_buffer[channel].put_nowait(event)
