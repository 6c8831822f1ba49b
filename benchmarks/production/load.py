"""Posts as fast as answers come. It speaks HTTP itself, to leave the processor to the server."""

import asyncio
import re
import time
from collections.abc import Iterator

CONNECTIONS = 16


def request(path: str, body: bytes, headers: dict[str, str]) -> bytes:
    headers = {"Host": "127.0.0.1", "Content-Length": str(len(body)), **headers}
    return (
        "\r\n".join([f"POST {path} HTTP/1.1", *map(": ".join, headers.items()), "", ""]).encode()
        + body
    )


def post_for(seconds: float, port: int, requests: Iterator[bytes]) -> list[float]:
    """How long each request took. Any answer but a success ends the benchmark."""
    deadline, durations = time.perf_counter() + seconds, []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (started := time.perf_counter()) < deadline:
            writer.write(next(requests))
            headers = await reader.readuntil(b"\r\n\r\n")
            assert headers.startswith(b"HTTP/1.1 20"), headers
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
