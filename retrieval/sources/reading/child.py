"""The process that surveys one web page. It caps itself before it imports a parser."""

import json
import sys
from pathlib import Path

from tenants.lib import sandbox


def main(path: str, parent: str, seconds: str, memory: str) -> None:
    sys.setrecursionlimit(5_000)  # as when the page is read for its text
    with sandbox.restrained(int(parent), int(seconds), int(memory)):
        from retrieval.sources.reading.markup import facts_of

        json.dump(facts_of(Path(path)), sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
