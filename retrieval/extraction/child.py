"""The process that parses one file. It caps itself before it imports a parser."""

import contextlib
import json
import os
import sys
import traceback
from pathlib import Path

from retrieval.extraction import wire
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.formats import Format
from retrieval.extraction.problems import ExtractionError, Problem
from retrieval.extraction.scans import NeedsOcr, Scans
from tenants.lib import sandbox


def main(
    path: str, name: str, module: str, given: str, parent: str, seconds: str, memory: str
) -> None:
    # Some readers import numpy, whose threads would each reserve memory.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Old pages nest a level deeper with every tag that they leave open.
    sys.setrecursionlimit(5_000)
    with sandbox.restrained(int(parent), int(seconds), int(memory)):
        with contextlib.redirect_stdout(sys.stderr):
            options = json.loads(Path(given).read_bytes())
            result = _read(Path(path), Format(name, module), **options)
        wire.dump(result, sys.stdout.buffer)


def _read(
    path: Path, file_format: Format, scans: Scans | None, language: str
) -> Extraction | Problem | NeedsOcr:
    try:
        return file_format.read(path, scans, language)
    except NeedsOcr as need:
        return need
    except ExtractionError as error:
        return error.problem
    except RecursionError:
        return Problem("too_deep")
    except (MemoryError, ImportError):
        raise
    except Exception:
        # Parsers raise all manner of errors on damaged input.
        traceback.print_exc(limit=-5)
        return Problem("corrupt", {"format": file_format.name})


if __name__ == "__main__":
    main(*sys.argv[1:])
