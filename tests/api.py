"""The REST API as a program sees it, through Django's test client or over HTTP."""

import time

RETURNS = (
    "Trocas e devoluções",
    "Você pode trocar ou devolver um produto em até 30 dias após a compra. "
    "A devolução é gratuita e o produto deve estar na embalagem original.",
)
DELIVERY = (
    "Prazo de entrega",
    "O prazo de entrega é de 5 dias úteis para capitais e de 10 dias úteis para o interior.",
)


def eventually(check, seconds=40):
    start = time.monotonic()
    while not (result := check()):
        waited = time.monotonic() - start
        assert waited < seconds, "it never happened"
        time.sleep(max(0.1, waited / 20))  # a check is often a request, which slows what it awaits
    return result


class Api:
    """`send(method, url, body, headers)` returns a response with `status_code` and `json()`."""

    def __init__(self, send, key):
        self.send, self.key = send, key

    def request(self, method, path, body=None):
        return self.send(method, f"/api/v1/{path}", body, {"Authorization": f"Bearer {self.key}"})

    def ok(self, method, path, body=None):
        response = self.request(method, path, body)
        assert response.status_code < 300, response.content
        return None if response.status_code == 204 else response.json()

    def get(self, path):
        return self.ok("GET", path)

    def post(self, path, **body):
        return self.ok("POST", path, body)

    def patch(self, path, **body):
        return self.ok("PATCH", path, body)

    def with_key(self, role, **rights):
        return Api(self.send, self.post("keys", name=role, role=role, **rights)["key"])

    def configure(self, **settings):
        return self.patch("settings", **settings)

    def say(self, text, contact="ana", **fields):
        """Posts as a customer, and returns the conversation's id."""
        contact = {"external_id": contact} if isinstance(contact, str) else contact
        return self.post("messages", contact=contact, text=text, **fields)["conversation_id"]

    def conversation(self, id):
        return self.get(f"conversations/{id}")

    def messages(self, id, author=None):
        messages = self.get(f"conversations/{id}/messages?limit=200")["results"]
        return [message for message in messages if author in (None, message["author"])]

    def query(self, question, **options):
        return self.post("rag/query", question=question, **options)
