"""What an import did and left out. It names records by number, and quotes no customer."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from inbox.imports.people import Outcome

KINDS = (
    "contacts",
    "conversations",
    "messages",
    "attachments",
    "labels",
    "saved replies",
    "articles",
)
NAMED_AT_MOST = 20


class Report:
    def __init__(self) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.remarks: defaultdict[str, list[str]] = defaultdict(list)
        # Part of a list could not be read, so records are missing that no line here names.
        self.is_incomplete = False

    def count(self, kind: str, outcome: Outcome, number: int = 1) -> None:
        self.counts[kind][outcome.value] += number

    def skip(self, kind: str, which: object, reason: str) -> None:
        self.counts[kind]["skipped"] += 1
        self.remark(f"Skipped {kind}, because {reason}", which)

    def remark(self, text: str, which: object = "") -> None:
        self.remarks[text].append(str(which))

    def lines(self) -> Iterator[str]:
        for kind in KINDS:
            counts = (f"{self.counts[kind][name]} {name}" for name in (*Outcome, "skipped"))
            yield f"{kind}: {', '.join(counts)}"
        for text, all_named in self.remarks.items():
            named = list(dict.fromkeys(filter(None, all_named)))
            more = len(named[NAMED_AT_MOST:])
            shown = [*named[:NAMED_AT_MOST], *([f"and {more} more"] if more else [])]
            yield f"{text}: {', '.join(shown)}" if shown else f"{text}."
