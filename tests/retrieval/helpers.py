from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections

from tenants.postgres.isolation import SHARED_TABLES


def file(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def sections(count, word="Loja"):
    """Markdown that becomes this many passages."""
    return "\n\n".join(f"## {word} {n}\n\nA unidade {n} abre às 9 horas." for n in range(count))


def retrieve(api, question, **options):
    """Everything that the key may see, so that only a filter keeps a passage out."""
    return api.query(question, **{"min_score": 0, "rerank": False, "answer": False, **options})


def found(api, question="loja", **options):
    return {hit["document_id"] for hit in retrieve(api, question, **options)["results"]}


def texts(api, question="loja"):
    return [hit["text"] for hit in retrieve(api, question, top_k=50)["results"]]


def as_owner(sql, parameters=None):
    with connections["owner"].cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else None


def count(table):
    return as_owner(f"SELECT count(*) FROM {table}")[0][0]


def stored_files(tenant):
    folder = Path(settings.MEDIA_ROOT, str(tenant.organization.pk))
    return [path for path in folder.rglob("*") if path.is_file()]


def leftovers():
    """Every organization's rows, counted by table, and everything among the stored files."""
    tables = set(connections["owner"].introspection.table_names()) - set(SHARED_TABLES)
    return {table: count(table) for table in tables}, set(Path(settings.MEDIA_ROOT).rglob("*"))
