"""What the tests with a stand-in model know and look at."""

from agents.models import Run

RETURNS = (
    "Returns",
    "You can return a product within 30 days of the purchase. Returning a product is free: "
    "print the label at https://shop.example/returns and post the parcel.",
)
DELIVERY = ("Delivery time", "Delivery takes 5 working days to capitals and 10 days elsewhere.")
QUESTION = "Can I return a product?"
NOTICE = "I'm passing you to a person on our team. They will reply here."


def told(shop, conversation_id):
    """Every text that reached the customer."""
    public = [message for message in shop.messages(conversation_id) if not message["private"]]
    return [message["text"] for message in public if message["author"] != "customer"]


def cited(shop, conversation_id):
    reply = shop.messages(conversation_id, "ai")[-1]
    return [citation["document_id"] for citation in reply["citations"]]


def runs(shop):
    with shop.scope():
        return list(Run.objects.order_by("id"))


def ask_patiently(shop, text=QUESTION, contact="ana"):
    """Attempts for as long as the conversation is due, so a third attempt would be seen."""
    conversation_id = shop.say(text, contact)
    while shop.run_agent(conversation_id):
        pass
    return conversation_id
