import pytest

from tests.api import DELIVERY, RETURNS
from tests.standins.website import Website, page


@pytest.fixture
def website(settings):
    settings.ALLOW_PRIVATE_URLS = True
    with Website() as website:
        website.pages = {
            "/": page("Loja Azul", "Vendemos canecas desde 1990.", "trocas", "entrega"),
            "/trocas": page(*RETURNS, "/"),
            "/entrega": page(*DELIVERY, "/"),
        }
        yield website
