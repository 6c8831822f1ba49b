"""What can be checked with no server running."""

import ipaddress
import os
import shutil
import stat
from importlib.metadata import version
from platform import python_version
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from agents.attachments.speech import installation as speech
from config.home import cache_folder
from config.ops.doctor.findings import Findings, first_line, ok, problem, warning
from retrieval.encoders.conversion import is_installed
from retrieval.encoders.gemini import GEMINI_PREFIX
from retrieval.extraction.ocr import program as ocr
from retrieval.search.tuning import EF_SEARCH_RANGE
from tenants.lib import conda

GIGABYTE = 10**9
TOO_LITTLE_SPACE = GIGABYTE // 5
LITTLE_SPACE = 2 * GIGABYTE
SHORTEST_KEY = 32
FETCH = "`balcao up` or `balcao prepare` downloads it."
ON_FIRST_NEED = "is downloaded when first needed, or now by `balcao prepare`"


def settings_() -> Findings:
    yield ok("version", f"Balcão {version('balcao')} on Python {python_version()}")
    yield from list(_faults_in_settings()) or [ok("settings", "Valid")]


def _faults_in_settings() -> Findings:
    for level, value in settings.RAG_EF_SEARCH.items():
        if value not in EF_SEARCH_RANGE:
            name = f"RAG_EF_SEARCH_{level.upper()}"
            yield problem("settings", f"{name} is {value}. Set it between 1 and 1000.")
    if settings.REPLY_THREADS < 1:
        yield problem("settings", "BALCAO_REPLY_THREADS allows no reply. Set it to 1 or more.")
    for proxy in map(str.strip, settings.TRUSTED_PROXIES):
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            how = "List the proxies' addresses or networks."
            yield warning("settings", f"BALCAO_TRUSTED_PROXIES has {proxy!r}. {how}")
    if len(settings.SECRET_KEY) < SHORTEST_KEY:
        yield warning("settings", "BALCAO_SECRET_KEY is short. Use 50 random characters.")
    if settings.ALLOW_PRIVATE_URLS:
        risk = "lets any admin reach your private network. Unset it unless you trust them all."
        yield warning("settings", f"BALCAO_ALLOW_PRIVATE_URLS {risk}")
    secrets = settings.HOME.path / "secrets.json"
    if secrets.exists() and secrets.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        yield warning("settings", f"Other users can read {secrets}. Run chmod 600 on it.")


def disk() -> Findings:
    for variable, folder in [("BALCAO_HOME", settings.HOME.path), ("BALCAO_CACHE", cache_folder())]:
        free = shutil.disk_usage(next(filter(os.path.exists, [folder, *folder.parents]))).free
        text = f"{free / GIGABYTE:.1f} GB free for {folder}"
        if free >= LITTLE_SPACE:
            yield ok("disk", text)
        else:
            level = problem if free < TOO_LITTLE_SPACE else warning
            yield level("disk", f"Only {text}. Free some space, or move {variable}.")


def storage() -> Findings:
    is_folder = isinstance(default_storage, FileSystemStorage)
    place = str(settings.MEDIA_ROOT) if is_folder else "the bucket"
    try:
        name = default_storage.save(f"doctor-{uuid4().hex}", ContentFile(b"probe"))
        try:
            default_storage.open(name).close()
        finally:
            default_storage.delete(name)
    except OSError as error:
        how = "its owner and permissions" if is_folder else "BALCAO_S3_* and the AWS keys"
        cause = first_line(error.__cause__ or error)
        yield problem("storage", f"Cannot keep a file in {place} ({cause}). Check {how}.")
    else:
        yield ok("storage", f"Wrote, opened and deleted a file in {place}")


def models() -> Findings:
    for name in (settings.EMBEDDING_MODEL, settings.RERANKER_MODEL):
        if is_installed(name):
            yield ok("models", name)
        elif not name.startswith(GEMINI_PREFIX):
            yield problem("models", f"{name} is not in {settings.MODELS_DIR}. {FETCH}")
    for name, is_here in [
        (settings.SPEECH_MODEL, speech.is_installed()),
        ("Tesseract (OCR)", conda.is_installed(ocr.folder())),
    ]:
        yield ok("models", name if is_here else f"{name} {ON_FIRST_NEED}")
