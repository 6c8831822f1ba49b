import argparse
import base64
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2

from benchmarks import gateways, report
from benchmarks.shop import QUESTIONS, stocked_shop
from tests.api import eventually
from tests.stack import LiveTenant, Stack, free_port, is_listening

CUSTOMERS, MESSAGES_EACH = 20, 10
MESSAGES = """
    SELECT author, text, delivery FROM inbox_message m JOIN tenants_organization o
    ON o.id = m.organization_id WHERE o.slug = %s AND NOT private
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=gateways.__doc__)
    parser.add_argument("evolution", type=Path, help="a checkout of Evolution API")
    checkout = parser.parse_args().evolution.resolve()
    with tempfile.TemporaryDirectory() as name, Stack(BALCAO_ALLOW_PRIVATE_URLS="true") as stack:
        folder = shutil.copytree(Path(__file__).parent, Path(name) / "node")
        subprocess.run(["npm", "install", "--ignore-scripts", "--silent"], cwd=folder, check=True)
        stack.start()
        waha = ["node", "waha.cjs", *login_to(stack, stocked_shop(stack))]
        checks = {"WAHA's calls": not subprocess.run(waha, cwd=folder, timeout=120).returncode}
        with evolution(stack, folder, checkout) as (shop, gateway):
            checks |= tour(stack.url, shop, gateway)
        with evolution(stack, folder, checkout) as (shop, gateway):
            counts = rush(stack, shop, gateway)
    report.table("Checks", ["check", "holds"], [[name, str(ok)] for name, ok in checks.items()])
    report.table(f"{CUSTOMERS} customers", list(counts), [list(counts.values())])
    faults = sum(count for name, count in counts.items() if name not in ("posted", "replies"))
    sys.exit(bool(faults) or not all(checks.values()))


def login_to(stack: Stack, shop: LiveTenant) -> list[str]:
    made = shop.post("keys", name="Gateway", role="gateway")
    return [stack.url, str(made["account_id"]), made["key"]]


@contextmanager
def evolution(
    stack: Stack, folder: Path, checkout: Path
) -> Iterator[tuple[LiveTenant, httpx2.Client]]:
    shop, port = stocked_shop(stack), free_port()
    shop.configure(inbox_debounce_ms=1000)
    command = ["node", "evolution.cjs", str(checkout), str(port), *login_to(stack, shop)]
    with (
        subprocess.Popen(command, cwd=folder) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as gateway,
    ):
        try:
            eventually(lambda: is_listening(port))
            gateway.post("/connect")
            yield shop, gateway
        finally:
            process.kill()


def write(
    gateway: httpx2.Client, id: str, jid: str, text: str, key: Any = None, **fields: Any
) -> None:
    """As WhatsApp hands Evolution a message."""
    key = {"id": id, "remoteJid": jid, "fromMe": False} | (key or {})
    gateway.post(
        "/whatsapp",
        json={"key": key, "pushName": "Ana", "message": {"conversation": text}} | fields,
    )


def tour(url: str, shop: LiveTenant, gateway: httpx2.Client) -> dict[str, bool]:
    def sent() -> list[dict[str, Any]]:
        return gateway.get("/sent").json()

    def newest() -> dict[str, Any]:
        return max(shop.get("conversations")["results"], key=lambda each: each["id"])

    control = newest()["id"]
    checks = {
        "The QR code arrives": bool(
            eventually(lambda: [m for m in shop.messages(control) if m["attachments"]])
        )
    }
    write(
        gateway, "G", "1203630@g.us", QUESTIONS[2], {"participant": "5521977776666@s.whatsapp.net"}
    )
    number, lid = "5511988887777@s.whatsapp.net", "204400112233445@lid"
    write(gateway, "A", number, QUESTIONS[2])
    chat = newest()["id"]
    checks["The AI answers the customer, and not the group"] = [
        each["number"] for each in eventually(sent)
    ] == [number]
    write(gateway, "B", number, "Typed on the phone", {"fromMe": True})
    write(gateway, "C", "551188887777@s.whatsapp.net", "Without the nine")
    media = {"base64": base64.b64encode(b"%PDF-in").decode(), "mimetype": "application/pdf"}
    document = {"message": {"documentMessage": {"caption": "By lid"}}, "media": media}
    write(gateway, "D", lid, "", {"addressingMode": "lid", "remoteJidAlt": number}, **document)
    theirs = shop.messages(chat, "customer")
    checks["Both spellings and a lid are one person"] = len(theirs) == 3
    checks["A file comes in"] = bool(theirs[-1]["attachments"])
    checks["The phone's reply silences the AI"] = shop.conversation(chat)["owner"] == "human"
    httpx2.post(
        f"{url}/api/v1/conversations/{chat}/messages",
        headers={"Authorization": f"Bearer {shop.key}"},
        data={"text": "Here"},
        files={"files": ("guia nº 1.pdf", b"%PDF-out")},
        trust_env=False,
    )
    shop.post(f"conversations/{chat}/messages", text="UNREACHABLE")
    eventually(lambda: shop.messages(chat, "operator")[-1]["delivery"] == "failed")
    checks["A failure shows on its own message"] = (
        shop.messages(chat, "operator")[-2]["delivery"] == "sent"
    )
    expected = {"number": lid, "text": "Here", "fileName": "guia nº 1.pdf", "file": "%PDF-out"}
    checks["A file goes out, and nothing else"] = sent()[1:] == [expected]
    return checks


def rush(stack: Stack, shop: LiveTenant, gateway: httpx2.Client) -> dict[str, int]:
    def customer(number: int) -> list[str]:
        chance, texts = random.Random(number), []
        for turn in range(MESSAGES_EACH):
            texts.append(f"{chance.choice(QUESTIONS)} ({number}-{turn})")
            for _copy in range(2 if turn % 5 == number % 5 else 1):
                write(
                    gateway, f"{number}-{turn}", f"55119888800{number:02}@s.whatsapp.net", texts[-1]
                )
            time.sleep(chance.uniform(0, 6))
        return texts

    with ThreadPoolExecutor(CUSTOMERS) as threads:
        written = [text for texts in threads.map(customer, range(CUSTOMERS)) for text in texts]
    time.sleep(10)
    eventually(lambda: all(row[2] != "pending" for row in stack.sql(MESSAGES, [shop.slug])), 300)
    rows = stack.sql(MESSAGES, [shop.slug])
    stored = Counter(text for author, text, _delivery in rows if author == "customer")
    replies = [delivery for author, _text, delivery in rows if author in ("ai", "system")]
    sends = len(gateway.get("/sent").json())
    return {
        "posted": len(written),
        "lost": sum(not stored[text] for text in written),
        "stored twice": sum(stored[text] > 1 for text in written),
        "replies": len(replies),
        "not sent": max(len(replies) - sends, 0),
        "sent twice": max(sends - len(replies), 0),
        "false failures": sum(delivery != "sent" for delivery in replies),
    }


if __name__ == "__main__":
    main()
