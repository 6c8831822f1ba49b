"""Fills a database as ingestion would have, but by COPY and with the indexes built last."""

from dataclasses import dataclass

import numpy as np
import psycopg
from django.conf import settings
from pgvector.psycopg import register_vector

from audit.trail import SYSTEM
from benchmarks.scale import databases
from benchmarks.scale.material import Material
from retrieval.language.terms import passage_weights
from tenants.actions import create_organization

TABLES = [f"retrieval_{name}" for name in ("document", "revision", "chunk", "embedding", "posting")]

DRAFTS = """
    CREATE TEMP TABLE source (source int, text text);
    CREATE TEMP TABLE source_term (source int, term text COLLATE "C", weight float8);
    CREATE TEMP TABLE plan (id bigint, organization bigint, classification text, passages int);
    CREATE TEMP TABLE passage (id bigint, document bigint, position int, source int, vector vector)
"""
FILL = """
    INSERT INTO retrieval_revision (id, organization_id, document_id, file, filename, size, digest,
        title, text, warnings, was_redacted, passage_count, indexed_count, failures)
    SELECT id, organization, id, '', '', 0, '', '', '', '[]', false, passages, passages, 0
    FROM plan;

    INSERT INTO retrieval_document (id, organization_id, live_id, title, title_was_given,
        external_id, classification, status, passage_count, embedding_model, warnings,
        was_redacted, created_at, updated_at)
    SELECT id, organization, id, 'doc ' || id, true, '', classification, 'ready', passages,
        %(model)s, '[]', false, now(), now()
    FROM plan;

    INSERT INTO retrieval_chunk (id, organization_id, revision_id, position, text, section, digest)
    SELECT passage.id, organization, document, position, text, '', md5(text)
    FROM passage JOIN plan ON plan.id = document JOIN source USING (source) ORDER BY 1;

    INSERT INTO retrieval_embedding
        (organization_id, revision_id, chunk_id, model, dimensions, vector)
    SELECT organization, document, chunk, %(model)s, vector_dims(vector), vector
    FROM (SELECT document, id AS chunk, vector FROM passage
          UNION ALL SELECT document, NULL, avg(vector) FROM passage GROUP BY 1) vectors
    JOIN plan ON plan.id = document ORDER BY document, chunk;

    INSERT INTO retrieval_posting (organization_id, revision_id, chunk_id, term, weight)
    SELECT organization, document, passage.id, term, weight
    FROM passage JOIN plan ON plan.id = document JOIN source_term USING (source) ORDER BY 3, 4
"""
PLAIN_INDEXES = """
    SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = ANY(%s::regclass[]) AND NOT indisunique
"""


@dataclass(frozen=True)
class Holding:
    tenant: str
    classification: str
    passages: int


@dataclass(frozen=True)
class Collection:
    database: str
    holdings: tuple[Holding, ...]
    passages_per_document: range = range(20, 61)


def is_loaded(collection: Collection) -> bool:
    with databases.as_owner(collection.database) as owner:
        return bool(owner.execute("SELECT FROM retrieval_document LIMIT 1").rowcount)


def load(collection: Collection, material: Material) -> None:
    with databases.using(collection.database):
        tenants = {
            slug: create_organization(slug, name=slug, language="en", actor=SYSTEM).pk
            for slug in dict.fromkeys(holding.tenant for holding in collection.holdings)
        }
    with databases.as_owner(collection.database) as owner:
        register_vector(owner)
        owner.execute(
            "SET session_replication_role = replica; SET max_parallel_maintenance_workers = 0;"
            "SET maintenance_work_mem = '1GB'; SET work_mem = '512MB'"
        )
        with owner.transaction():
            indexes = owner.execute(PLAIN_INDEXES, [TABLES]).fetchall()
            for name, _definition in indexes:
                owner.execute(f"DROP INDEX {name}")
            owner.execute(DRAFTS)
            _copy_sources(owner, material)
            _copy_passages(owner, collection, tenants, material)
            owner.execute("ANALYZE source, source_term, plan, passage")
            psycopg.ClientCursor(owner).execute(FILL, {"model": settings.EMBEDDING_MODEL})
            for _name, definition in indexes:
                owner.execute(definition)
        owner.execute("VACUUM ANALYZE")


def _copy_sources(owner: psycopg.Connection, material: Material) -> None:
    with owner.cursor().copy("COPY source FROM STDIN") as copy:
        for row in enumerate(material.texts):
            copy.write_row(row)
    with owner.cursor().copy("COPY source_term FROM STDIN") as copy:
        for source, text in enumerate(material.texts):
            for term, weight in passage_weights(text).items():
                copy.write_row((source, term, weight))


def _copy_passages(
    owner: psycopg.Connection, collection: Collection, tenants: dict[str, int], material: Material
) -> None:
    chance = np.random.default_rng(0)
    documents = []
    for holding in collection.holdings:
        left = holding.passages
        while left:
            size = min(left, int(chance.choice(collection.passages_per_document)))
            documents.append((tenants[holding.tenant], holding.classification, size))
            left -= size
    # Tenants upload in no order, so their rows lie mixed on disk.
    chance.shuffle(documents)
    places = []
    with owner.cursor().copy("COPY plan FROM STDIN") as copy:
        for document, (organization, classification, size) in enumerate(documents, 1):
            copy.write_row((document, organization, classification, size))
            places += [(document, position) for position in range(size)]
    sources, vectors = material.mix(len(places), chance)
    with owner.cursor().copy("COPY passage FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["int8", "int8", "int4", "int4", "vector"])
        for index, place in enumerate(places):
            copy.write_row((index + 1, *place, sources[index], vectors[index]))
