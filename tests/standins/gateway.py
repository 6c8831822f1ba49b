"""The webhook of a WhatsApp gateway, which sends on whatever it is given and drops no repeat."""

from tests.standins.server import Response, StandIn, require


class GatewayStandIn(StandIn):
    """Each request takes the next item of `script`, after it has been noted in `events`."""

    def __init__(self):
        super().__init__()
        self.events = []

    @property
    def sent(self):
        """Each as its recipient and text, read as Evolution reads them."""
        senders = [event["conversation"]["meta"]["sender"] for event in self.events]
        chats = [each["identifier"] or each["phone_number"].lstrip("+") for each in senders]
        return [(chat, event["content"]) for chat, event in zip(chats, self.events, strict=True)]

    def route(self, request):
        event = request.body
        require((event["event"], event["message_type"]) == ("message_created", "outgoing"), "kind")
        require(event["content_type"] == "text" and not event["private"], "not a public text")
        (message,) = event["conversation"]["messages"]
        require((message["id"], message["message_type"]) == (event["id"], 1), "another message")
        self.events.append(event)
        step = self.next_of(self.script)
        return step if isinstance(step, Response) else Response({"message": "bot"})

    def error(self, status, message, retry_after=None):
        return Response({}, status)
