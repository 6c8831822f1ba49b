"""What a sync needs to know of a web page. The page is parsed in the sandbox."""

import json
import tempfile
from dataclasses import dataclass, field

from retrieval.extraction.limits import MEGABYTE
from tenants.lib import sandbox

SECONDS = 30
MEMORY_BYTES = 1024 * MEGABYTE


@dataclass(frozen=True)
class Survey:
    title: str = ""
    digest: str = ""  # of the text, without the menus and footers around it
    notice: str = ""  # the outcome that it stands for, if it is no real page
    doubtful_text: str = ""  # its text, if it is short enough for a notice or has a login form
    has_password: bool = False
    robots: list[str] = field(default_factory=list)
    # As the page wrote them.
    links: list[str] = field(default_factory=list)
    base: str = ""
    canonical: str = ""
    refresh: str = ""


def survey(content: bytes) -> Survey:
    with tempfile.NamedTemporaryFile() as page, tempfile.TemporaryFile() as output:
        page.write(content)
        page.flush()
        try:
            child = "retrieval.sources.reading.child"
            sandbox.run(child, [page.name], output, seconds=SECONDS, memory=MEMORY_BYTES)
        except sandbox.Failed:
            return Survey(notice="unreadable")
        output.seek(0)
        return Survey(**json.load(output))
