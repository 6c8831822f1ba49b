"""`langchain-postgres` over the same passages and vectors, at its defaults and tuned."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from statistics import fmean

from django.conf import settings
from langchain_core.embeddings import Embeddings
from langchain_postgres import PGEngine, PGVectorStore
from langchain_postgres.v2.hybrid_search_config import HybridSearchConfig, reciprocal_rank_fusion
from sqlalchemy import URL

from benchmarks.datasets import language_of
from benchmarks.quality.corpora import Corpus
from benchmarks.quality.scores import Tally
from config.home import OWNER_ROLE
from retrieval.checks.evaluation import PASSAGES
from retrieval.encoders.local import local_embedder

TUNING_QUERIES = 100


@dataclass(frozen=True)
class Hybrid:
    candidates: int
    vector_weight: float | None  # None is reciprocal rank fusion


CHOICES = [Hybrid(*choice) for choice in product((10, 40), (None, 0.3, 0.5, 0.7))]


class SameEmbedder(Embeddings):
    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return local_embedder().embed_passages(texts).tolist()

    def embed_query(self, text: str) -> list[float]:
        return local_embedder().embed_query(text).tolist()


class Store:
    def __init__(self, corpus: Corpus) -> None:
        self._language = f"pg_catalog.{language_of(corpus.name)}"
        name = corpus.name.replace("-", "_")
        config = HybridSearchConfig(
            tsv_column="words", tsv_lang=self._language, index_name=f"{name}_words"
        )
        _engine().init_vectorstore_table(
            name, local_embedder().dimensions, overwrite_existing=True, hybrid_search_config=config
        )
        self._plain = PGVectorStore.create_sync(_engine(), SameEmbedder(), name)
        self._hybrid = PGVectorStore.create_sync(
            _engine(), SameEmbedder(), name, hybrid_search_config=config
        )
        ids, texts, vectors = corpus.passages()
        self._hybrid.add_embeddings(texts, vectors, [{"id": id} for id in ids])
        self._hybrid.apply_hybrid_search_index()

    def by_default(self, question: str) -> list[str]:
        return [found.metadata["id"] for found in self._plain.similarity_search(question, PASSAGES)]

    def by_hybrid(
        self, choice: Hybrid, question: str, vector: list[float] | None = None
    ) -> list[str]:
        config = HybridSearchConfig(
            tsv_column="words",
            tsv_lang=self._language,
            fts_query=question,
            primary_top_k=choice.candidates,
            secondary_top_k=choice.candidates,
        )
        if choice.vector_weight is None:
            config.fusion_function = reciprocal_rank_fusion
        else:
            config.fusion_function_parameters = {
                "primary_results_weight": choice.vector_weight,
                "secondary_results_weight": 1 - choice.vector_weight,
            }
        found = self._hybrid.similarity_search_by_vector(
            vector or SameEmbedder().embed_query(question), PASSAGES, hybrid_search_config=config
        )
        return [passage.metadata["id"] for passage in found]


def tune(corpora: Sequence[Corpus], stores: Sequence[Store]) -> Hybrid:
    """The one choice with the best mean hit@1 on even ids."""
    tallies = {choice: [Tally() for _ in corpora] for choice in CHOICES}
    for number, (corpus, store) in enumerate(zip(corpora, stores, strict=True)):
        for query in corpus.queries("even", TUNING_QUERIES):
            vector = SameEmbedder().embed_query(query.text)
            for choice in CHOICES:
                tallies[choice][number].add(query, store.by_hybrid(choice, query.text, vector), 0)
    return max(CHOICES, key=lambda choice: fmean(tally.hit_rate(1) for tally in tallies[choice]))


@cache
def _engine() -> PGEngine:
    # Its tables stay out of the product's database.
    url = URL.create(
        "postgresql+asyncpg",
        OWNER_ROLE,
        settings.HOME.secret(OWNER_ROLE),
        database="postgres",
        query={"host": str(settings.HOME.postgres_sockets)},
    )
    return PGEngine.from_connection_string(url)
