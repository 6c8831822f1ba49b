import json
from argparse import ArgumentParser
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from retrieval.checks.evaluation import (
    BadDataset,
    Dataset,
    Scores,
    evaluate,
    load_corpus,
    read_beir,
)
from retrieval.checks.throwaway import throwaway_organization
from retrieval.encoders.choice import fetch_model
from retrieval.management.progress import progress_bar
from retrieval.providers import ModelUnavailable
from tenants.errors import Refused

REPORT = """\
{dataset}: {documents} documents, {queries} queries, reranking {reranking}
Documents are ranked by their best passage among the first 10, with min_score 0.

hit@1        {hit_at_1:.3f}
hit@5        {hit_at_5:.3f}  ({hit_at_5_at_min_score:.3f} at the default min_score, {min_score})
MRR@10       {mrr_at_10:.3f}
precision@5  {precision_at_5:.3f}
recall@5     {recall_at_5:.3f}
latency      p50 {latency_p50_ms:.0f} ms, p95 {latency_p95_ms:.0f} ms"""


class Command(BaseCommand):
    help = "Scores search on a BEIR folder, in an organization that leaves nothing behind."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", type=Path, help="holds corpus.jsonl, queries.jsonl and qrels/test.tsv"
        )
        parser.add_argument("--limit", type=int, metavar="N", help="only the first N queries")
        parser.add_argument("--ids", choices=["odd", "even"], help="by the number in a query's id")
        parser.add_argument("--no-rerank", dest="rerank", action="store_false", help="skip it")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        ids, limit, rerank = options["ids"], options["limit"], options["rerank"]
        if limit is not None and limit < 1:
            raise CommandError("--limit must be at least 1.")
        try:
            dataset = read_beir(folder)
            dataset.select(ids, limit)  # fails now, not after the corpus has loaded
            scores = self._score(dataset, ids, limit, rerank)
        except (BadDataset, ModelUnavailable, Refused) as error:
            raise CommandError(str(error)) from error
        about = {"dataset": dataset.name, "documents": len(dataset.corpus), "rerank": rerank}
        figures = about | {name: round(value, 4) for name, value in asdict(scores).items()}
        if options["json"]:
            self.stdout.write(json.dumps(figures))
        else:
            self.stdout.write(REPORT.format(reranking="on" if rerank else "off", **figures))

    def _score(self, dataset: Dataset, ids: str | None, limit: int | None, rerank: bool) -> Scores:
        fetch_model(settings.EMBEDDING_MODEL)
        if rerank:
            fetch_model(settings.RERANKER_MODEL)
        with throwaway_organization() as organization, progress_bar() as progress:
            loading = partial(progress.track, description="Loading")
            if unread := load_corpus(organization, dataset, track=loading):
                self.stderr.write(f"Documents not indexed: {len(unread)}, such as {unread[0]}.")
            track = partial(progress.track, description="Searching")
            return evaluate(organization, dataset, ids=ids, limit=limit, rerank=rerank, track=track)
