"""A program that receives webhooks, and checks each with the Standard Webhooks library."""

from standardwebhooks import Webhook

from tests.standins.server import Fault, Response, StandIn, require
from tests.standins.whatsapp import Then


class Receiver(StandIn):
    """Each request takes the next item of `script`. `events` has those that it took in."""

    def __init__(self):
        super().__init__()
        self.secret, self.events = None, []

    def subscribe(self, api, **fields):
        made = api.post("webhooks", url=f"{self.url}/hook", **fields)
        self.id, self.secret = made["id"], made["secret"]
        return self

    @property
    def ids(self):
        return [request.headers["webhook-id"] for request in self.requests]

    @property
    def texts(self):
        return [event["data"]["text"] for event in self.events if "text" in event["data"]]

    def route(self, request):
        require((request.method, request.path) == ("POST", "/hook"), "not the webhook's URL")
        require(request.headers["content-type"] == "application/json", "not JSON")
        event = Webhook(self.secret).verify(request.content, request.headers)
        step = self.next_of(self.script)
        if isinstance(step, Response):
            return step
        self.events.append(event | {"webhook-id": request.headers["webhook-id"]})
        if isinstance(step, Then):
            raise Fault(step.step)
        return Response({})

    def error(self, status, message, retry_after=None):
        return Response({}, status, {"Retry-After": retry_after} if retry_after else {})
