"""Imports a folder of HTML pages from loopback at two sizes, and syncs it again unchanged."""

import argparse
import random
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks import report
from benchmarks.production import usage
from tests.stack import LiveTenant, Stack
from tests.standins.website import Website, page, served

FEW, MANY, MOST_TIME = 50, 500, 12
# Every new text is a revision, and every vector a row, so the highest ids count the work done.
WORK_DONE = """
    SELECT (SELECT coalesce(max(id), 0) FROM retrieval_revision),
        (SELECT coalesce(max(id), 0) FROM retrieval_embedding)
"""


@dataclass(frozen=True)
class Sync:
    pages: int
    requests: int
    texts_read: int
    vectors: int
    seconds: float
    processor_seconds: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as /usr/share/doc/postgresql-doc-15/html")
    folder = parser.parse_args().folder
    with Website() as website, Stack(BALCAO_ALLOW_PRIVATE_URLS="true") as stack:
        serve(website, folder)
        stack.start()
        measure(stack, website, stack.tenant("en"), 2)  # loads the embedder
        few = measure(stack, website, stack.tenant("en"), FEW)
        many = measure(stack, website, shop := stack.tenant("en"), MANY)
        again = measure(stack, website, shop, MANY)
    syncs = {"first": few, "first, larger": many, "again, unchanged": again}
    report.table(
        "Syncing a website",
        ["sync", "pages", "requests", "texts read", "vectors made", "seconds", "CPU seconds"],
        [[name, *vars(sync).values()] for name, sync in syncs.items()],
    )
    slower, costlier = many.seconds / few.seconds, many.processor_seconds / few.processor_seconds
    print(f"\nThe larger took {slower:.1f} times as long, and {costlier:.1f} times the CPU.")
    is_whole = (few.pages, many.pages, again.pages) == (FEW, MANY, MANY)
    sys.exit(not is_whole or slower > MOST_TIME or bool(again.texts_read or again.vectors))


def serve(website: Website, folder: Path) -> None:
    """The front page lists the others at random, so that both sizes get pages of like length."""
    files = {f"/{path.relative_to(folder)}": path for path in sorted(folder.rglob("*.html"))}
    website.pages = {name: served(path.read_bytes(), "text/html") for name, path in files.items()}
    links = random.Random(1).sample(list(files), len(files))
    website.pages["/"] = page("Manual", "Every page of the manual.", *links)


def measure(stack: Stack, website: Website, shop: LiveTenant, pages: int) -> Sync:
    """Until every page can be searched. A shop that has the website syncs it again."""
    (work,), requests = stack.sql(WORK_DONE), len(website.requests)
    started, used = time.perf_counter(), usage.processor_seconds(stack).total()
    if known := shop.get("sources")["results"]:
        source = shop.post(f"sources/{known[0]['id']}/sync")
    else:
        source = shop.post("sources", url=website.url, max_pages=pages)
    while source["status"] == "syncing":
        time.sleep(0.5)
        source = shop.get(f"sources/{source['id']}")
    seconds, used = time.perf_counter() - started, usage.processor_seconds(stack).total() - used
    assert source["status"] == "ready", source["error"]
    texts, vectors = (new - old for new, old in zip(*stack.sql(WORK_DONE), work, strict=True))
    return Sync(source["pages"], len(website.requests) - requests, texts, vectors, seconds, used)


if __name__ == "__main__":
    main()
