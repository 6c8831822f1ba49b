"""Documents that are small enough to upload, and too much to read."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator

from benchmarks.excess.target import MEGABYTE, MULTIPART, Answer, Probe, Target, multipart
from tests.retrieval.extraction import samples

POLL_SECONDS = 0.25
READER_MEGABYTES = 2048


def probes(target: Target) -> Iterator[Probe]:
    for name, says, suffix, make in [
        ("DOCX that unzips to 1 GB", "200 MB", "docx", _zip_bomb),
        ("DOCX that hides its 1 GB", "damaged|200 MB", "docx", _lying_zip_bomb),
        ("DOCX with a billion entities", "damaged", "docx", _entity_bomb),
        ("PDF of 2,001 pages", "2000", "pdf", lambda: samples.text_pdf(*["A page."] * 2001)),
        ("JSON file, a million levels", "too deeply", "json", lambda: b"[" * 1_000_000),
        ("CSV of 600,000 rows", "too much text", "csv", lambda: b"a,b\n" + b"Mug,5\n" * 600_000),
    ]:
        upload = _Upload(target, suffix, make)
        limits = {"seconds": 60, "megabytes": READER_MEGABYTES}
        yield Probe(name, "failed", says, upload.poll, upload.prepare, "worker", **limits)


class _Upload:
    def __init__(self, target: Target, suffix: str, make: Callable[[], bytes]) -> None:
        self.target, self.suffix, self.make, self.id = target, suffix, make, None

    def prepare(self) -> None:
        self.body = multipart((f"file.{self.suffix}", self.make()))

    def poll(self) -> Answer | None:
        if self.id is None:
            self.id = json.loads(self.target.api("POST documents", self.body, MULTIPART)[1])["id"]
        document = self.target.shop.get(f"documents/{self.id}")
        if document["status"] == "processing":
            return None
        return document["status"], document["error"] or ""


def _zip_bomb() -> bytes:
    output = io.BytesIO()
    with (
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as document,
    ):
        for _ in range(1024):
            document.write(b" " * MEGABYTE)
    return output.getvalue()


def _lying_zip_bomb() -> bytes:
    """Both of its headers say that it unzips to 1 kB."""
    return _zip_bomb().replace((1024 * MEGABYTE).to_bytes(4, "little"), b"\0\4\0\0")


def _entity_bomb() -> bytes:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        document = f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]><d>&e9;</d>'
        archive.writestr("word/document.xml", document)
    return output.getvalue()
