"""A labelled set, ingested into an organization of its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from django.conf import settings
from django.db import transaction

from audit.trail import SYSTEM
from benchmarks.datasets import folder_of
from retrieval.checks.beir import Query
from retrieval.checks.evaluation import Dataset, load_corpus, read_beir
from retrieval.chunking import indexed_text
from retrieval.ingestion.indexing import add_postings
from retrieval.models import Document, Embedding, Posting
from retrieval.search import Audience
from tenants.actions import create_organization
from tenants.models import Classification, Organization
from tenants.scope import tenant


@dataclass(frozen=True)
class Corpus:
    name: str
    dataset: Dataset
    organization: Organization

    @classmethod
    def load(cls, data: Path, name: str, keeps: Callable[[str], bool] | None = None) -> "Corpus":
        """`keeps` says by its id whether a document is loaded. Its questions stay either way."""
        dataset = read_beir(folder_of(data, name))
        if keeps:
            dataset = replace(dataset, corpus=[each for each in dataset.corpus if keeps(each.id)])
            name = f"{name}-part"
        loaded = settings.HOME.path / f"{name}.loaded"
        organization = Organization.objects.using("owner").filter(slug=name).first()
        organization = organization or create_organization(
            name, name=name, language=settings.LANGUAGE_CODE, actor=SYSTEM
        )
        with tenant(organization.pk):
            corpus = cls(name, dataset, Organization.objects.get(slug=name))
            if loaded.exists():
                _rewrite_postings()
            else:
                load_corpus(corpus.organization, dataset)
                loaded.touch()
        return corpus

    @property
    def audience(self) -> Audience:
        return Audience(self.organization, tuple(Classification.values), None)

    def queries(self, parity: str, limit: int) -> list[Query]:
        """Spread evenly, since a set's neighbouring questions are about the same document."""
        queries = self.dataset.select(parity)
        count = min(limit, len(queries))
        return [queries[place * len(queries) // count] for place in range(count)]

    def passages(self) -> tuple[list[str], list[str], list[list[float]]]:
        """The corpus ids, texts and vectors that ingestion made."""
        fields = "revision__document__external_id", "revision__title", "chunk__text", "vector"
        with tenant(self.organization.pk):
            rows = Embedding.objects.exclude(chunk=None).order_by("chunk").values_list(*fields)
            ids, titles, texts, vectors = zip(*rows, strict=True)
        return list(ids), list(map(indexed_text, titles, texts)), list(vectors)


@transaction.atomic
def _rewrite_postings() -> None:
    """A kept database may be older than the code that makes terms."""
    Posting.objects.all().delete()
    for document in Document.objects.select_related("live"):
        if document.live:
            add_postings(document.live, list(document.live.chunks.all()))
