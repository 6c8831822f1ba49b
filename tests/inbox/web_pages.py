"""Documents as a website's sync leaves them."""

from retrieval.models import Document
from tests.api import RETURNS

PAGE = "https://loja.example/ajuda/_trocas_?a=1&b=2"
QUESTION = "Qual o prazo para devolver um produto?"


def learn_page(tenant, **fields):
    id = tenant.learn(*RETURNS, **fields)
    with tenant.scope():
        Document.objects.filter(id=id).update(source_url=PAGE)
    return id
