"""The process that recognises one page. It caps itself before it imports a decoder."""

import json
import os
import resource
import sys
from pathlib import Path

from retrieval.extraction.scans import Scan
from tenants.lib import sandbox


def main(
    path: str, name: str, number: str, program: str, parent: str, seconds: str, memory: str
) -> None:
    # Threads gain little here, and each one reserves memory.
    os.environ.update(OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1")
    with sandbox.restrained(int(parent), int(seconds), int(memory)):
        # Tesseract inherits the cap on memory but not the alarm, and must not outlive it for long.
        resource.setrlimit(resource.RLIMIT_CPU, (int(seconds) + 1, int(seconds) + 1))
        json.dump(_scan(Path(path), name, int(number), Path(program)), sys.stdout)


def _scan(path: Path, name: str, number: int, program: Path) -> Scan:
    from retrieval.extraction.ocr import images, recognition

    try:
        image = (images.pdf_page if name == "PDF" else images.picture_page)(path, number)
    except images.DECODING_ERRORS:
        return Scan(fault="corrupt")
    return recognition.scan(image, program)


if __name__ == "__main__":
    main(*sys.argv[1:])
