"""The fictional shop's orders, and the two tools that reach them.

Its address is answered inside Balcão, so the demo needs no other server and no private URL.
"""

import json
import re
from http import HTTPStatus
from urllib.parse import urlsplit

from django.db import transaction

from agents.models import Method, Tool
from audit.models import Event
from audit.trail import SYSTEM, record
from tenants.lib.http import Response
from tenants.models import Organization

HOST = "shop.demo.invalid"
ADDED = "demo.tools_added"
ROUTE = re.compile(r"/customers/([^/]+)/orders/(\d+)(/cancel)?")
ON_ITS_WAY = {
    "situacao": "a caminho",
    "status": "on its way",
    "days": 2,
    "tracking_url": "https://rastreio.example/BR48213",
}
BEING_PACKED = {"situacao": "em separação", "status": "being packed", "days": 6}
ORDERS = {
    ("me", "48213"): ON_ITS_WAY,
    ("me", "48214"): BEING_PACKED,
    ("demo-6", "51007"): ON_ITS_WAY | {"tracking_url": "https://rastreio.example/BR51007"},
    ("demo-7", "51008"): BEING_PACKED,
}
ORDER_URL = f"https://{HOST}/customers/{{contact.external_id}}/orders/{{order}}"
NUMBER = [{"name": "order", "description": "número do pedido (order number)", "pattern": r"\d{5}"}]


def answer(method: str, url: str) -> Response:
    """A cancellation is acknowledged and forgotten, so that it can be tried again."""
    found = ROUTE.fullmatch(urlsplit(url).path)
    order = found and ORDERS.get((found[1], found[2]))
    if not (found and order) or bool(found[3]) != (method == Method.POST):
        return Response(HTTPStatus.NOT_FOUND, b"", 0)
    return Response(
        HTTPStatus.OK, json.dumps({"refund_days": 5} if found[3] else order).encode(), 0
    )


@transaction.atomic
def add_tools(organization: Organization) -> None:
    """Once, so that what an admin changes or deletes stays so."""
    if Event.objects.filter(organization=organization, action=ADDED).exists():
        return
    look_up = Tool(
        organization=organization,
        name="order_status",
        description="Diz onde está um pedido do cliente, e quando chega.",
        url=ORDER_URL,
        parameters=NUMBER,
        examples=["Onde está meu pedido 12345?", "Meu pedido já foi enviado?", "Track my order"],
        reply_template=(
            "Seu pedido {order} está {result.situacao} e deve chegar em {result.days} dias úteis. "
            "Acompanhe em {result.tracking_url}"
        ),
        other_reply_template=(
            "Your order {order} is {result.status} and should arrive in {result.days} working "
            "days. Follow it at {result.tracking_url}"
        ),
    )
    cancellation = Tool(
        organization=organization,
        name="cancel_order",
        description="Cancela um pedido do cliente, e estorna o pagamento.",
        method=Method.POST.value,
        url=f"{ORDER_URL}/cancel",
        parameters=NUMBER,
        approval=True,
        examples=["Quero cancelar o pedido 12345", "Cancela minha compra", "Cancel my order"],
        reply_template=(
            "Pronto, o pedido {order} foi cancelado. O estorno sai em {result.refund_days} dias."
        ),
        other_reply_template=(
            "Your order {order} is cancelled. The refund takes {result.refund_days} days."
        ),
    )
    Tool.objects.bulk_create([look_up, cancellation], ignore_conflicts=True)
    record(ADDED, organization, actor=SYSTEM)
