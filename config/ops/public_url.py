"""BALCAO_URL, the address at which people reach the installation."""

import re
import sys
from dataclasses import dataclass

SHAPE = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([1-9]\d{0,4}))?/?")
USUAL_PORTS = {"http": "80", "https": "443"}


@dataclass(frozen=True)
class PublicUrl:
    scheme: str
    hostname: str
    host: str  # with the port, as a browser writes it

    @classmethod
    def parse(cls, text: str) -> "PublicUrl | None":
        if not text:
            return None
        match = SHAPE.fullmatch(text.strip().lower())
        if match is None:
            sys.exit("balcao: write BALCAO_URL as https://HOST or https://HOST:PORT, with no path.")
        scheme, hostname, port = match.groups()
        is_usual = port in (None, USUAL_PORTS[scheme])
        return cls(scheme, hostname, hostname if is_usual else f"{hostname}:{port}")

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}"
