"""A running stack whose database freezes, and then whose disk fills.

FOLDER must be a small file system of its own, such as a tmpfs of 400 MB: it is filled to the end.
"""

import argparse
import contextlib
import itertools
import os
import secrets
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import psycopg

from benchmarks import report
from tests.api import DELIVERY, eventually
from tests.stack import LiveTenant, Stack
from tests.standins.whatsapp import Person, WhatsAppStandIn, body_of, signed

LARGEST_DISK = 2 * 10**9
STUCK_REQUESTS = 60
PROBES, PROBES_AT_ONCE = 200, 20
PHASE_SECONDS = 15
QUESTION = "qual o prazo de entrega?"
ANA = Person("558888887777", "BR.1001", "Ana")


def freeze(stack: Stack, shop: LiveTenant) -> None:
    def probe(_: int) -> tuple[float, int]:
        began = time.monotonic()
        status = stack.http.get("/healthz").status_code
        time.sleep(1)
        return time.monotonic() - began - 1, status

    web, server = stack.child("web"), stack.child("postgres")
    server.suspend()
    frozen = [server, *server.children()]
    with ThreadPoolExecutor(STUCK_REQUESTS) as callers:
        try:
            for process in frozen:
                process.suspend()
            message = {"contact": {"external_id": "stuck"}, "text": "oi"}
            for _ in range(STUCK_REQUESTS // 2):
                callers.submit(shop.request, "GET", "conversations")
                callers.submit(shop.request, "POST", "messages", message)
            first, _status = probe(0)
            before = web.num_threads()
            with ThreadPoolExecutor(PROBES_AT_ONCE) as probers:
                answers = list(probers.map(probe, range(PROBES)))
            after = web.num_threads()
        finally:
            for process in frozen:
                process.resume()
        thawed = time.monotonic()
        stack.wait_until_healthy()
        recovery = time.monotonic() - thawed
    slowest = max(first, *(seconds for seconds, _status in answers))
    statuses = dict(Counter(status for _seconds, status in answers))
    header = ["slowest, s", "statuses", "threads before", "after", "healthy again, s"]
    report.table(
        "/healthz, frozen", header, [[f"{slowest:.2f}", statuses, before, after, recovery]]
    )


class Traffic:
    """Writes by every way in, and keeps what was acknowledged."""

    def __init__(self, stack: Stack, shop: LiveTenant, meta: WhatsAppStandIn) -> None:
        self.http, self.shop = stack.http, shop
        self.key = {"Authorization": f"Bearer {shop.key}"}
        self.channel = urlsplit(shop.post("channels", **meta.credentials())["webhook_url"]).path
        self.visitors = [secrets.token_hex(32) for _ in range(10)]
        self.texts: set[str] = set()
        self.files: dict[int, bytes] = {}
        self.documents: list[int] = []
        self.phase, self.outcomes = "room", Counter[tuple[str, str, str]]()
        self.stopping = threading.Event()

    def run(self) -> None:
        for number in itertools.count():
            for way in (self.api, self.chat, self.whatsapp, self.attachment, self.document):
                phase, text = self.phase, f"{QUESTION} {way.__name__} {number}"
                response = way(text, number)
                if response.is_success and way != self.document:
                    self.texts.add(text)
                outcome = str(response.status_code) + " disk_full" * ("disk_full" in response.text)
                self.outcomes[phase, way.__name__, outcome] += 1
            if self.stopping.wait(1):
                return

    def api(self, text: str, number: int) -> httpx2.Response:
        body = {"contact": {"external_id": f"api{number}"}, "text": text}
        return self.shop.request("POST", "messages", body)

    def chat(self, text: str, number: int) -> httpx2.Response:
        headers = {"X-Visitor": self.visitors[number % len(self.visitors)]}
        form = {"text": text, "client_id": secrets.token_hex(8)}
        return self.http.post(f"/chat/{self.shop.slug}/send/", data=form, headers=headers)

    def whatsapp(self, text: str, number: int) -> httpx2.Response:
        body = body_of(ANA.says(text))
        headers = signed(body) | {"Content-Type": "application/json"}
        return self.http.post(self.channel, content=body, headers=headers)

    def attachment(self, text: str, number: int) -> httpx2.Response:
        content = os.urandom(3_000_000 if number % 10 == 0 else 20_000)
        form, files = {"contact.external_id": "files", "text": text}, {"files": ("a.bin", content)}
        response = self.http.post("/api/v1/messages", data=form, files=files, headers=self.key)
        if response.is_success:
            self.files[response.json()["attachments"][0]["id"]] = content
        return response

    def document(self, text: str, number: int) -> httpx2.Response:
        files = {"file": (f"{number}.html", f"<p>O cupom {number} vale por um dia.</p>".encode())}
        response = self.http.post("/api/v1/documents", files=files, headers=self.key)
        if response.is_success:
            self.documents.append(response.json()["id"])
        return response


def fill(stack: Stack, shop: LiveTenant, meta: WhatsAppStandIn, folder: Path) -> bool:
    traffic, filler = Traffic(stack, shop, meta), folder / "filler"

    def take_all_but(megabytes: int) -> None:
        with contextlib.suppress(OSError), filler.open("ab", buffering=0) as file:
            while shutil.disk_usage(folder).free > megabytes * 2**20:
                file.write(bytes(2**16))

    def hold(phase: str, megabytes: int) -> None:
        take_all_but(megabytes)
        traffic.phase, deadline = phase, time.monotonic() + PHASE_SECONDS
        while time.monotonic() < deadline:
            take_all_but(megabytes)
            time.sleep(0.05)

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(traffic.run)
        try:
            time.sleep(PHASE_SECONDS)
            for phase, megabytes in [("50 MB", 50), ("20 MB", 20), ("none", 0)]:
                hold(phase, megabytes)
            with contextlib.suppress(psycopg.Error):
                for _ in range(100):  # until its log needs a new file, and it shuts down
                    stack.sql("SELECT pg_logical_emit_message(true, '', ''), pg_switch_wal()")
            hold("none, PostgreSQL down", 0)
            traffic.phase, freed = "recovering", time.monotonic()
            filler.unlink()
            stack.wait_until_healthy()
            recovery, traffic.phase = time.monotonic() - freed, "room again"
            time.sleep(PHASE_SECONDS)
        finally:
            traffic.stopping.set()
            filler.unlink(missing_ok=True)
        running.result()
    rows = [[*key, count] for key, count in traffic.outcomes.items()]
    report.table("Answers", ["free", "way in", "answer", "count"], rows)

    def losses() -> list[int]:
        stored = {text for (text,) in stack.sql("SELECT text FROM inbox_message")}
        ready = {
            id for (id,) in stack.sql("SELECT id FROM retrieval_document WHERE status = 'ready'")
        }
        (waiting,) = stack.sql("SELECT count(reply_due_at) FROM inbox_conversation")[0]
        return [len(traffic.texts - stored), len(set(traffic.documents) - ready), waiting]

    with contextlib.suppress(AssertionError):
        eventually(lambda: not any(losses()), 120)
    files = traffic.files.items()
    lost = [
        *losses(),
        sum(shop.request("GET", f"attachments/{id}").content != was for id, was in files),
    ]
    header = ["messages", "documents", "files", "healthy again, s"]
    header += ["messages lost", "documents unread", "replies owed", "files lost"]
    acknowledged = [len(traffic.texts), len(traffic.documents), len(files)]
    report.table("Acknowledged", header, [[*acknowledged, recovery, *lost]])
    return not any(lost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder.resolve()
    if not folder.is_mount() or shutil.disk_usage(folder).total > LARGEST_DISK:
        parser.error(f"{folder} is not a small file system of its own")
    tempfile.tempdir = str(folder)  # for the home, and with TMPDIR for the stack's own such files
    with WhatsAppStandIn() as meta, Stack(TMPDIR=str(folder), **meta.environment) as stack:
        stack.start()
        shop = stack.tenant()
        shop.configure(chat_enabled=True, inbox_debounce_ms=2000)
        shop.learn(*DELIVERY)
        freeze(stack, shop)
        sys.exit(not fill(stack, shop, meta, folder))


if __name__ == "__main__":
    main()
