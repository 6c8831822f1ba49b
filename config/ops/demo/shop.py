"""A fictional shop: its help articles, and customers whom the real agent then answers."""

from pathlib import Path

from django.core.files.base import ContentFile

from audit.trail import SYSTEM
from config.ops.demo.desk import furnish
from config.ops.demo.orders import add_tools
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.models import Channel
from retrieval.actions import Upload
from retrieval.ingestion.inline import ingest_now
from retrieval.management.progress import progress_bar
from retrieval.models import Document
from tenants.models import Classification, Organization, Site
from tenants.models.organization import DEFAULT_SITE

SLUG = "demo"
NAME = "Loja Exemplo"
ARTICLES = Path(__file__).parent / "articles"

BURSTS = {
    "Ana Exemplo": ["oi", "quero trocar um produto", "comprei faz 3 dias"],
    "Bruno Fictício": ["bom dia!", "qual o prazo de entrega para o Nordeste?"],
    "Casey Sample": ["hi", "how long does a refund take?"],
    "Dora Demonstração": ["meu pedido chegou com a caixa aberta", "me passa pra uma pessoa"],
    "Edu Inventado": ["vocês fazem gravação a laser em canecas?"],
    "Fabi Simulada": ["oi, cadê meu pedido?", "é o 51007"],
    "Gil Hipotético": ["comprei errado, quero cancelar o pedido 51008"],
}


def stock(organization: Organization) -> None:
    """Adds what is missing. External ids keep a repeat from adding anything twice."""
    furnish(organization)
    add_tools(organization)
    _add_articles(organization)
    site = Site.objects.get(organization=organization, slug=DEFAULT_SITE)
    for number, (name, texts) in enumerate(BURSTS.items(), 1):
        sender = Sender(Channel.API.value, f"demo-{number}", name)
        for place, text in enumerate(texts, 1):
            incoming = Incoming(sender, text, external_id=f"demo-{number}-{place}")
            receive_message(organization, site, incoming, actor=SYSTEM)


def _add_articles(organization: Organization) -> None:
    documents = Document.objects.filter(organization=organization)
    present = set(documents.values_list("external_id", flat=True))
    missing = [path for path in sorted(ARTICLES.glob("*.md")) if f"demo-{path.stem}" not in present]
    if not missing:
        return
    with progress_bar() as progress:
        for path in progress.track(missing, description="Reading the demo's articles"):
            upload = Upload(
                ContentFile(path.read_bytes(), path.name), external_id=f"demo-{path.stem}"
            )
            is_internal = path.stem.startswith("internal-")
            classification = Classification.INTERNAL if is_internal else Classification.PUBLIC
            ingest_now(organization, upload, classification=classification)
