"""A shop's own API, which knows whose each order is."""

import re
from urllib.parse import unquote, urlsplit

from tests.standins.server import Response, StandIn, require

TOKEN = "shop-secret-91c4e7"
ROUTE = re.compile(r"/customers/([^/]+)/orders/([^/]+)(/cancel)?")
LOOK_UP = {
    "name": "order_status",
    "description": "Says where one of the customer's orders is.",
    "method": "GET",
    "parameters": {"order": {"description": "order number", "pattern": r"\d{5}"}},
    "examples": ["Onde está meu pedido 12345?", "Qual o status do meu pedido?", "Track my order"],
    "reply_template": "Pedido {order}: {result.status}. Acompanhe em {result.url}",
}
CANCEL = LOOK_UP | {
    "name": "cancel_order",
    "description": "Cancels one of the customer's orders.",
    "method": "POST",
    "examples": ["Quero cancelar o pedido 12345", "Cancela minha compra", "Cancel my order"],
    "reply_template": "O pedido {order} foi cancelado.",
}


class Store(StandIn):
    """Each request takes the next item of `script`. `cancelled` has a pair for each write."""

    def __init__(self, delay=0):
        super().__init__(delay)
        self.orders = {
            ("ana", "48213"): {"status": "enviado", "url": "https://track.example/BR1?a=1&b=2"},
            ("ana", "48214"): {"status": "em separação", "url": None},
            ("bia", "77120"): {"status": "BIA-ONLY", "url": None},
        }
        self.cancelled = []

    def add_look_up(self, api, **changes):
        return api.post("tools", **LOOK_UP | self._address("") | changes)

    def add_cancel(self, api, **changes):
        return api.post("tools", **CANCEL | self._address("/cancel") | changes)

    def _address(self, ending):
        url = self.url + "/customers/{contact.external_id}/orders/{order}" + ending
        return {"url": url, "headers": {"Authorization": f"Bearer {TOKEN}"}}

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def route(self, request):
        require(request.headers["authorization"] == f"Bearer {TOKEN}", "wrong token", 401)
        require(request.headers["idempotency-key"], "no key")
        found = ROUTE.fullmatch(urlsplit(request.path).path)
        require(found and bool(found[3]) == (request.method == "POST"), "no such route")
        order = (unquote(found[1]), unquote(found[2]))
        if found[3] and order in self.orders:
            self.cancelled.append(order)
        self.closing.wait(self.delay)
        if step := self.next_of(self.script):
            return step
        if order not in self.orders:
            return Response({"error": "no such order"}, 404)
        return Response({"cancelled": True} if found[3] else self.orders[order])

    def error(self, status, message, retry_after=None):
        return Response({"error": f"broken, for {TOKEN}"}, status)
