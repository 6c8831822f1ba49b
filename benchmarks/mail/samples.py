"""Real mail, against what its expect.json says of each."""

import json
from pathlib import Path
from typing import Any

from benchmarks import report
from benchmarks.mail.servers import Dovecot
from tests.api import eventually
from tests.stack import LiveTenant


def check(folder: Path, shop: LiveTenant, dovecot: Dovecot) -> bool:
    rows = []
    for name, expected in json.loads((folder / "expect.json").read_text()).items():
        found = _stored(shop, dovecot, (folder / name).read_bytes())
        wrong = [
            f"{key} is {found[key]!r}"
            for key, value in expected.items()
            if not (value in found[key] if key == "contains" else value == found[key])
        ]
        rows.append([name, "; ".join(wrong) or "as expected"])
    report.table("Samples", ["mail", "result"], rows)
    return all(result == "as expected" for _name, result in rows)


def _stored(shop: LiveTenant, dovecot: Dovecot, raw: bytes) -> dict[str, Any]:
    def messages() -> dict[int, tuple[Any, Any]]:
        conversations = shop.get("conversations?limit=200")["results"]
        return {m["id"]: (m, c) for c in conversations for m in shop.messages(c["id"], "customer")}

    before = messages()
    dovecot.deliver(raw)
    ((message, conversation),) = eventually(
        lambda: [each for id, each in messages().items() if id not in before]
    )
    return {
        "text": message["text"],
        "contains": message["text"],
        "subject": conversation["subject"],
        "name": conversation["contact"]["name"],
        "attachments": [file["name"] for file in message["attachments"]],
        "automatic": message["is_automatic"],
    }
