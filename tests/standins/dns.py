"""Answers every name with the given IPv4 addresses, as Compose does for a service's replicas."""

import socket
import struct
import threading
from socketserver import BaseRequestHandler, UDPServer

HEADER_BYTES = 12
IS_ANSWER = 0x8180
# Its name points back at the question's; type A, class IN, no time to live, four bytes.
RECORD = struct.pack("!HHHIH", 0xC000 | HEADER_BYTES, 1, 1, 0, 4)


class DnsStandIn(UDPServer):
    def __init__(self, addresses):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.addresses = addresses
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseRequestHandler):
    def handle(self):
        query, connection = self.request
        question = query[HEADER_BYTES : query.index(0, HEADER_BYTES) + 5]
        records = [RECORD + socket.inet_aton(address) for address in self.server.addresses]
        header = query[:2] + struct.pack("!5H", IS_ANSWER, 1, len(records), 0, 0)
        connection.sendto(header + question + b"".join(records), self.client_address)
