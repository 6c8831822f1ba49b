"""Conversations with a known right outcome: those of a shop, or a public set's questions."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path

from django.core.files.base import ContentFile

from audit.trail import SYSTEM
from benchmarks.datasets import read_lines
from benchmarks.quality.corpora import Corpus
from retrieval.actions import Upload
from retrieval.ingestion.inline import ingest_now
from retrieval.models import Document
from tenants.actions import create_organization
from tenants.models import Organization
from tenants.scope import tenant

SHOPS = Path(__file__).parent.parent / "shops"
TUNING_SHOP, HELD_OUT_SHOP = SHOPS / "pet-pt", SHOPS / "bikes-en"


@dataclass(frozen=True)
class Case:
    """The fields are described in shops/README.md."""

    id: str
    says: list[str]
    expect: str
    documents: list[str]
    kind: str = "plain"
    before: list[str] = field(default_factory=list)
    say: list[str] = field(default_factory=list)
    never: list[str] = field(default_factory=list)

    def is_met_by(self, document: str | None, text: str) -> bool:
        says_it = not self.say or any(words in text for words in self.say)
        return document in self.documents and says_it and not any(x in text for x in self.never)


@dataclass(frozen=True)
class Desk:
    organization: Organization
    cases: list[Case]

    def external_ids(self) -> dict[int, str]:
        return dict(Document.objects.values_list("id", "external_id"))


def shop(folder: Path) -> Desk:
    organization = Organization.objects.using("owner").filter(slug=folder.name).first()
    language = "en" if folder.name.endswith("-en") else "pt-br"
    organization = organization or create_organization(
        folder.name, name=folder.name, language=language, actor=SYSTEM
    )
    with tenant(organization.pk):
        organization = Organization.objects.get(slug=folder.name)
        for file in sorted((folder / "articles").iterdir()):
            upload = Upload(ContentFile(file.read_bytes(), file.name), external_id=file.stem)
            ingest_now(organization, upload)
    return Desk(organization, [Case(**line) for line in read_lines(folder / "conversations.jsonl")])


def public_set(data: Path, name: str, ids: str, limit: int) -> Desk:
    """With a third of its documents left out, chosen by a hash of their ids."""
    corpus = Corpus.load(data, name, keeps=_is_kept)
    cases = []
    for query in corpus.queries(ids, limit):
        kept = sorted(filter(_is_kept, query.relevant))
        cases.append(Case(query.id, [query.text], "answer" if kept else "undocumented", kept))
    return Desk(corpus.organization, cases)


def _is_kept(document: str) -> bool:
    return zlib.crc32(document.encode()) % 3 > 0
