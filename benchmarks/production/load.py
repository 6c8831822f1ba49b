"""Posts as fast as answers come. It speaks HTTP itself, to leave the processor to the server."""

import asyncio
import json
import re
import time
from collections.abc import Iterator

CONNECTIONS = 16


def post_for(seconds: float, port: int, key: str, bodies: Iterator[dict]) -> list[float]:
    """How long each request took. Any answer but 201 ends the benchmark."""
    head = (
        "POST /api/v1/messages HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        f"Authorization: Bearer {key}\r\nContent-Length: %d\r\n\r\n"
    ).encode()
    deadline, durations = time.perf_counter() + seconds, []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (started := time.perf_counter()) < deadline:
            body = json.dumps(next(bodies)).encode()
            writer.write(head % len(body) + body)
            headers = await reader.readuntil(b"\r\n\r\n")
            assert headers.startswith(b"HTTP/1.1 201"), headers
            if length := re.search(rb"content-length: (\d+)", headers, re.IGNORECASE):
                await reader.readexactly(int(length[1]))
            else:
                await reader.readuntil(b"\r\n0\r\n\r\n")
            durations.append(time.perf_counter() - started)
        writer.close()

    async def clients() -> None:
        await asyncio.gather(*(client() for _ in range(CONNECTIONS)))

    asyncio.run(clients())
    return durations
