"""Reads a labelled set: corpus.jsonl, queries.jsonl and qrels/test.tsv."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tenants.lib.text import storable

MAX_ID_LENGTH = 255


class BadDataset(Exception):
    """Its message is one line, fit to print."""


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    text: str


@dataclass(frozen=True)
class Query:
    id: str
    text: str
    relevant: frozenset[str]


@dataclass(frozen=True)
class Dataset:
    name: str
    corpus: list[Entry]
    queries: list[Query]

    def select(self, ids: str | None = None, limit: int | None = None) -> list[Query]:
        """The first `limit` queries, of those whose id holds an "odd" or an "even" number."""
        chosen = [query for query in self.queries if ids is None or _parity(query.id) == ids]
        if not chosen:
            raise BadDataset(f"No judged query has an {ids} number in its id.")
        return chosen[:limit]


def read_beir(folder: Path | str) -> Dataset:
    """Queries with no relevant document in the corpus are left out: nothing could score them."""
    folder = Path(folder)
    if not folder.is_dir():
        raise BadDataset(f"{folder} is not a folder.")
    corpus = _entries(folder / "corpus.jsonl")
    questions = _entries(folder / "queries.jsonl")
    relevant: dict[str, set[str]] = defaultdict(set)
    for query_id, corpus_id in _judgements(folder / "qrels" / "test.tsv"):
        if corpus_id in corpus:
            relevant[query_id].add(corpus_id)
    queries = [
        Query(id, entry.text, frozenset(relevant[id]))
        for id, entry in questions.items()
        if id in relevant
    ]
    if not queries:
        raise BadDataset(f"{folder}: qrels/test.tsv links no query to a document of the corpus.")
    return Dataset(folder.resolve().name, list(corpus.values()), queries)


def _parity(query_id: str) -> str | None:
    last_digits = re.findall(r"[0-9](?![0-9])", query_id)
    return ("even", "odd")[int(last_digits[-1]) % 2] if last_digits else None


def _entries(path: Path) -> dict[str, Entry]:
    entries = {}
    for number, line in _lines(path):
        try:
            row = json.loads(line)
            fields = str(row["_id"]), row.get("title") or "", row["text"]
            entry = Entry(*(storable(field.strip()) for field in fields))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            expected = 'expected a JSON object with "_id" and "text"'
            raise BadDataset(f"{path}, line {number}: {expected}.") from error
        if entry.id in entries or not 0 < len(entry.id) <= MAX_ID_LENGTH:
            raise BadDataset(f"{path}, line {number}: the id is empty, too long or repeated.")
        entries[entry.id] = entry
    return entries


def _judgements(path: Path) -> Iterator[tuple[str, str]]:
    for place, (number, line) in enumerate(_lines(path)):
        try:
            query_id, corpus_id, score = map(str.strip, line.split("\t"))
            if float(score) > 0:
                yield query_id, corpus_id
        except ValueError as error:
            if place:  # the first line may be a header
                expected = "expected a query id, a corpus id and a score, between tabs"
                raise BadDataset(f"{path}, line {number}: {expected}.") from error


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())
    except FileNotFoundError as error:
        layout = "A BEIR folder holds corpus.jsonl, queries.jsonl and qrels/test.tsv."
        raise BadDataset(f"{path} is missing. {layout}") from error
    except UnicodeDecodeError as error:
        raise BadDataset(f"{path} is not UTF-8.") from error
    except OSError as error:
        raise BadDataset(f"{path} cannot be read: {error.strerror}.") from error
