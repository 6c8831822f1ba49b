"""The demo shop's documents, and questions that they answer."""

from pathlib import Path

from tests.stack import LiveTenant, Stack

ARTICLES = Path(__file__).parent.parent / "config" / "ops" / "demo" / "articles"
QUESTIONS = [
    "quero trocar um produto, como faço?",
    "qual o prazo de entrega para o Nordeste?",
    "posso pagar com Pix?",
    "how long does a refund take?",
    "esqueci minha senha",
    "meu produto veio com defeito, tem garantia?",
    "how do I track my order?",
    "dá para cancelar o pedido depois de pago?",
]


def stocked_shop(stack: Stack) -> LiveTenant:
    shop = stack.tenant()
    for article in sorted(ARTICLES.glob("*.md")):
        shop.learn(article.stem, article.read_text())
    return shop
