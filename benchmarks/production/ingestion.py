"""From uploading a PDF until it is searchable, at two sizes."""

import random
import textwrap
import time

from benchmarks import report
from benchmarks.production import usage
from benchmarks.shop import ARTICLES
from tests.retrieval.extraction import pdf_pages
from tests.stack import LiveTenant, Stack

FEW, MANY = 30, 300
WORDS_A_PAGE = 300
MOST_TIME, MOST_MEMORY = 12, 1.25


def measure(stack: Stack) -> bool:
    shop = stack.tenant()
    _ingest(stack, shop, 2)  # the first is slower
    few, many = (_ingest(stack, shop, pages) for pages in (FEW, MANY))
    _passages, slower, larger = ratios = [big / small for small, big in zip(few, many, strict=True)]
    report.table(
        "Ingesting one PDF",
        ["pages", "passages", "seconds", "peak of the worker and its reader (MB)"],
        [[FEW, *few], [MANY, *many], ["ratio", *(f"{ratio:.2f}" for ratio in ratios)]],
    )
    return slower <= MOST_TIME and larger <= MOST_MEMORY


def _ingest(stack: Stack, shop: LiveTenant, pages: int) -> tuple[int, float, int]:
    file = {"file": (f"manual-{pages}.pdf", _manual(pages))}
    headers = {"Authorization": f"Bearer {shop.key}"}
    started, peak = time.perf_counter(), 0.0
    id = stack.http.post("/api/v1/documents", files=file, headers=headers).json()["id"]
    while shop.get("documents?status=processing")["results"]:
        peak = max(peak, usage.megabytes(stack, ["worker"])["worker"])
        time.sleep(0.25)
    seconds = time.perf_counter() - started
    assert shop.get(f"documents/{id}")["status"] == "ready"
    ((passages,),) = stack.sql("SELECT passage_count FROM retrieval_document WHERE id = %s", [id])
    return passages, seconds, round(peak)


def _manual(pages: int) -> bytes:
    """The demo's words in random sentences, so that no passage repeats."""
    chance = random.Random(pages)
    text = " ".join(article.read_text() for article in sorted(ARTICLES.glob("*.md")))
    words = [word for word in text.lower().split() if word.isalpha()]

    def page() -> list[str]:
        sentences = [" ".join(chance.choices(words, k=15)) for _ in range(WORDS_A_PAGE // 15)]
        prose = " ".join(f"{sentence.capitalize()}." for sentence in sentences)
        return [pdf_pages.text(textwrap.fill(prose, 85))]

    return pdf_pages.pdf(*(page() for _ in range(pages)))
