"""A small tenant beside a big one whose vectors all lie nearer to the question."""

import numpy as np
import pytest
from django.db.models import OuterRef

from retrieval.encoders.local import local_embedder
from retrieval.models import Chunk, Document, Embedding, Revision
from retrieval.search import vectors
from tests.retrieval.helpers import as_owner, retrieve

pytestmark = pytest.mark.usefixtures("random_vectors")
QUESTION = "pergunta"


def plant(tenant, size, spread):
    """Documents of one passage each. Returns their ids, nearest to the question first."""
    embedder = local_embedder()
    centre, draw = embedder.embed_query(QUESTION), np.random.default_rng(size)
    # Few directions, as in real embeddings: among uniform noise no neighbour is nearer.
    directions = draw.normal(size=(8, len(centre))) / len(centre) ** 0.5
    points = centre + spread * draw.normal(size=(size, 8)) @ directions
    own = {"organization": tenant.organization}
    space = {"model": embedder.name, "dimensions": embedder.dimensions, **own}
    live = {"status": "ready", "passage_count": 1, "embedding_model": embedder.name, **own}
    with tenant.scope():
        documents = Document.objects.bulk_create(Document(**live) for _ in points)
        revisions = Revision.objects.bulk_create(
            Revision(document=document, size=1, **own) for document in documents
        )
        Document.objects.update(live=Revision.objects.filter(document=OuterRef("id")).values("id"))
        chunks = Chunk.objects.bulk_create(
            Chunk(revision=revision, position=0, text="Texto.", **own) for revision in revisions
        )
        Embedding.objects.bulk_create(
            Embedding(revision=chunk.revision, chunk=part, vector=point, **space)
            for chunk, point in zip(chunks, points, strict=True)
            for part in (chunk, None)
        )
    cosines = points @ centre / np.linalg.norm(points, axis=1)
    return [documents[place].pk for place in np.argsort(-cosines)]


@pytest.fixture
def plans(monkeypatch):
    """The plan of each vector query, taken in its own transaction with its own settings."""
    seen, real = [], vectors.select

    def explained(audience, sql, **parameters):
        seen.append("\n".join(row[0] for row in real(audience, f"EXPLAIN {sql}", **parameters)))
        return real(audience, sql, **parameters)

    monkeypatch.setattr(vectors, "select", explained)
    return seen


def test_both_get_their_ten_nearest_by_the_scan_that_suits_them(
    acme, rival, monkeypatch, settings, plans
):
    def nearest(tenant):
        reply = retrieve(tenant, QUESTION)
        return [hit["document_id"] for hit in reply["results"]], reply["ragMeta"]["scan"]

    big, small = plant(rival, 400, spread=0.2), plant(acme, 30, spread=2)
    as_owner("ANALYZE retrieval_embedding, retrieval_document, retrieval_chunk")
    for by_passage, index in [(True, "passage_hnsw_384"), (False, "document_hnsw_384")]:
        settings.USE_EMBEDDING_CHUNKS = by_passage
        monkeypatch.setattr(vectors, "EXACT_UP_TO_ROWS", 100)
        assert nearest(rival) == (big[:10], "hnsw")
        assert f"Index Scan using {index}" in plans[-1]
        assert nearest(acme) == (small[:10], "exact")
        assert "hnsw" not in plans[-1]

        # Sent to the index, the small one must scan on past the other's rows, or else fall back.
        monkeypatch.setattr(vectors, "EXACT_UP_TO_ROWS", 0)
        monkeypatch.setattr(vectors, "EXACT_BELOW_SHARE", 0)
        assert nearest(acme) == (small[:10], "hnsw")
        with monkeypatch.context() as older:
            older.setattr(vectors, "ITERATIVE_SCANS_SINCE", (99, 0))
            assert nearest(acme) == (small[:10], "exact")
            assert index in plans[-2]
