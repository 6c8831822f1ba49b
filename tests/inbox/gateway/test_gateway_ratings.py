from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.standins.server import Response

REQUEST = "How did we do? Reply with a number from 1 (very poor) to 5 (excellent)."


def served(acme, gateway, chat):
    gateway.post(chat, "Where is my order?")
    gateway.reply(chat)
    acme.post(f"conversations/{chat}/resolve")
    return chat


def test_a_person_is_asked_by_number_and_a_group_is_not(acme, gateway, hook):
    acme.configure(ratings_on_channels=True)
    served(acme, gateway, gateway.chat(phone_number="", identifier="1203630@g.us"))
    chat = served(acme, gateway, gateway.chat())
    run_outbox()
    gateway.post(chat, REQUEST, "outgoing", source_id="WAID:echo")
    for _repeat in range(2):
        gateway.post(chat, "5 stars, very helpful", source_id="WAID:1")
    run_outbox()
    shown = acme.conversation(chat)
    assert (shown["status"], shown["rating"], shown["rating_comment"]) == (
        "resolved",
        5,
        "very helpful",
    )
    assert [text for _to, text in hook.sent][2:] == [
        REQUEST,
        "Thank you for your rating. Write again whenever you need.",
    ]


def test_a_request_in_doubt_calls_nobody_and_hides_no_failed_reply(acme, gateway, hook):
    acme.configure(ratings_on_channels=True)
    chat = served(acme, gateway, gateway.chat())
    hook.script.append(Response({}, 504))
    run_outbox()
    let_pass(acme, minutes=10)
    assert gateway.deliveries(chat) == ["sent", "unknown"]
    assert acme.conversation(chat)["status"] == "resolved"

    gateway.post(chat, "🚨 The message could not be sent", "outgoing", private=True)
    assert gateway.deliveries(chat) == ["failed", "unknown"]
    assert acme.conversation(chat)["status"] == "open"


def test_intake_makes_no_more_queries_for_someone_who_was_not_asked(acme, gateway):
    chat, counts = gateway.chat(), []
    for is_on, text in (False, "hello"), (False, "hello"), (True, "5"):
        acme.configure(ratings_on_channels=is_on)
        with CaptureQueriesContext(connection) as queries:
            gateway.post(chat, text)
        counts.append(len(queries))
    assert counts[1] == counts[2] > 0
