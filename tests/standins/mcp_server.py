"""A real MCP server, the official SDK's, on loopback."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from tests.api import eventually

TOKEN = "mcp-secret-55aa01"


@contextmanager
def mcp_shop():
    """Yields its URL, and the calls that its tools took."""
    server, calls = MCPServer("shop"), []

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_order(number: int, customer_id: str) -> dict[str, str]:
        """Says where an order is."""
        calls.append(("find_order", number, customer_id))
        if (customer_id, number) != ("ana", 48213):
            raise ToolError("Order not found")
        return {"status": "shipped", "url": "https://track.example/BR1"}

    @server.tool()
    def refund(number: int, customer_id: str) -> str:
        """Refunds an order."""
        calls.append(("refund", number, customer_id))
        return "Refunded, with the reference RF-7731."

    @server.tool()
    def drop_everything() -> str:
        """Is never allowed."""
        calls.append(("drop_everything",))
        return "gone"

    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        token = dict(scope.get("headers", ())).get(b"authorization")
        if scope["type"] != "http" or token == f"Bearer {TOKEN}".encode():
            return await app(scope, receive, send)
        await send({"type": "http.response.start", "status": 401, "headers": []})
        return await send({"type": "http.response.body"})

    with socket.create_server(("127.0.0.1", 0)) as listener:
        web = uvicorn.Server(uvicorn.Config(guarded, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=web.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: web.started)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", calls
        finally:
            web.should_exit = True
            thread.join()
