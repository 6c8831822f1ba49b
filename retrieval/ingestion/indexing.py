"""Writing a passage's vector and its postings."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.db import connection

from retrieval.chunking import indexed_text
from retrieval.encoders.choice import Embedder
from retrieval.encoders.precedence import in_bulk
from retrieval.language.terms import passage_weights
from retrieval.models import Chunk, Embedding, Revision

EMBEDDING_BATCH = 16


def add_vectors(revision: Revision, chunks: Sequence[Chunk], embedder: Embedder) -> None:
    if chunks:
        texts = [indexed_text(revision.title, chunk.text) for chunk in chunks]
        with in_bulk():
            vectors = embedder.embed_passages(texts)
        store_vectors(revision, chunks, vectors.tolist(), embedder)


def store_vectors(
    revision: Revision, chunks: Sequence[Chunk], vectors: Sequence[list[float]], embedder: Embedder
) -> None:
    rows = [
        Embedding(
            organization_id=revision.organization_id,
            revision=revision,
            chunk=chunk,
            model=embedder.name,
            dimensions=embedder.dimensions,
            vector=vector,
        )
        for chunk, vector in zip(chunks, vectors, strict=True)
    ]
    Embedding.objects.bulk_create(rows, ignore_conflicts=True)


def add_postings(revision: Revision, chunks: Sequence[Chunk]) -> None:
    rows = [
        (chunk.pk, term, weight)
        for chunk in chunks
        for term, weight in passage_weights(indexed_text(revision.title, chunk.text)).items()
    ]
    if not rows:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO retrieval_posting (organization_id, revision_id, chunk_id, term, weight) "
            "SELECT %s, %s, * FROM unnest(%s::bigint[], %s::text[], %s::float8[])",
            [revision.organization_id, revision.pk, *map(list, zip(*rows, strict=True))],
        )


def fill_vectors(revision: Revision, embedder: Embedder) -> Iterator[int]:
    """Gives the revision every vector that it lacks from this model, yielding each batch's size."""
    done = revision.embeddings.filter(model=embedder.name)
    has_vector = set(done.values_list("chunk_id", flat=True))
    missing = (id for id in revision.chunks.values_list("id", flat=True) if id not in has_vector)
    while batch := list(islice(missing, EMBEDDING_BATCH)):
        add_vectors(revision, list(revision.chunks.filter(id__in=batch)), embedder)
        yield len(batch)
    if None not in has_vector:
        _add_document_vector(revision, embedder)


def _add_document_vector(revision: Revision, embedder: Embedder) -> None:
    # The mean of its passages, since a model reads only the start of a long text.
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO retrieval_embedding
                (organization_id, revision_id, model, dimensions, vector)
            SELECT organization_id, revision_id, model, dimensions, avg(vector)
            FROM retrieval_embedding WHERE revision_id = %s AND model = %s
            GROUP BY organization_id, revision_id, model, dimensions
            """,
            [revision.pk, embedder.name],
        )
