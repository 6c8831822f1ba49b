"""The speech model is fetched when the first voice note needs it, or by `balcao prepare`."""

import os
import subprocess
import sys
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from retrieval.encoders.conversion import model_folder
from retrieval.providers import ModelUnavailable

MAX_SECONDS = 3600
MAX_MEMORY_BYTES = 16 * 2**30  # of address space; converting whisper-small uses about 2 GB


def is_installed() -> bool:
    return (model_folder(settings.SPEECH_MODEL) / "model.bin").is_file()


def fetch_speech_model() -> Path:
    """Returns its folder. Several processes may call this at once."""
    folder = model_folder(settings.SPEECH_MODEL)
    if not is_installed():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not is_installed():
                _convert_in_a_child(folder)
    return folder


def _convert_in_a_child(folder: Path) -> None:
    """So that the memory goes back. Unlike a sandbox, it has the variables that the hub needs."""
    command = [sys.executable, "-P", "-m", "agents.attachments.speech.conversion"]
    arguments = [settings.SPEECH_MODEL, folder, os.getpid(), MAX_SECONDS, MAX_MEMORY_BYTES]
    child = subprocess.run([*command, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    if child.returncode:
        stopped = f"Installing {settings.SPEECH_MODEL!r} ended with status {child.returncode}."
        raise ModelUnavailable(child.stdout.strip() or stopped)
