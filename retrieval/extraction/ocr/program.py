"""Fetches Tesseract when it is first needed."""

import logging
import threading
from pathlib import Path

from django.conf import settings

from tenants.lib import conda

logger = logging.getLogger(__name__)

PACKAGES = ["tesseract 5.*"]
# "osd" tells which way up a page is.
MODELS = ("por", "eng", "osd")

_downloads: dict[Path, threading.Thread] = {}
_lock = threading.Lock()


def folder() -> Path:
    return settings.PROGRAMS_DIR / "tesseract"


def fetch_ocr() -> Path:
    """Downloads Tesseract unless it is there, and returns its folder. Raises NotInstalled."""
    prefix = folder()
    conda.install(prefix, PACKAGES)
    # The package brings over a hundred languages, which are most of its size.
    for model in (prefix / "share" / "tessdata").glob("*.traineddata"):
        if model.stem not in MODELS:
            model.unlink(missing_ok=True)
    return prefix


def is_ready(within: float) -> bool:
    """False while the download goes on, which it does after the wait. Raises NotInstalled."""
    prefix = folder()
    if conda.is_installed(prefix):
        return True
    with _lock:
        if prefix not in _downloads:
            _downloads[prefix] = threading.Thread(target=_download, daemon=True)
            _downloads[prefix].start()
        download = _downloads[prefix]
    download.join(within)
    if download.is_alive():
        return False
    _downloads.pop(prefix, None)
    if not conda.is_installed(prefix):
        raise conda.NotInstalled
    return True


def _download() -> None:
    try:
        fetch_ocr()
    except (conda.NotInstalled, OSError) as error:
        logger.warning("Could not download Tesseract: %s", error)
