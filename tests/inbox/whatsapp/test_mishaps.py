import time
from unittest.mock import patch

from agents.replies.history import chat_of
from inbox.models import Arrival, Conversation
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.whatsapp.number import ANA, PNG, Number
from tests.standins.whatsapp import GraphError, body_of


def test_a_full_disk_holds_no_words_back_and_the_file_follows(acme, number, meta):
    with patch("inbox.attachments._store", side_effect=OSError):
        number.hear(ANA.sends("image", {"id": meta.hold(PNG)}, ago=3), ANA.says("help"))
        let_pass(acme, seconds=2)
    (id,) = (conversation["id"] for conversation in number.conversations())
    assert number.texts(id)[-1] == "help"
    let_pass(acme, seconds=60)
    assert acme.messages(id, "customer")[0]["attachments"]


def test_a_disconnected_numbers_url_still_serves_the_apps_other_numbers(acme, number, meta):
    meta.numbers.add("222")
    Number(acme, meta, phone_number_id="222")
    acme.ok("DELETE", f"channels/{number.id}")
    for body in (body_of(ANA.says("gone")), body_of(ANA.says("kept"), number_id="222")):
        assert number.post(body).status_code == 200
    run_outbox()
    (conversation,) = number.conversations()
    assert number.texts(conversation["id"]) == ["kept"]


def test_the_agent_reads_a_burst_in_the_order_that_it_was_written(acme, number):
    first, second = ANA.says("first", ago=3), ANA.says("second", ago=1)
    id = number.hear(second) and number.hear(first)
    with acme.scope():
        conversation = Conversation.objects.get(id=id)
        assert chat_of(conversation, conversation.asked_through).pending == ("first", "second")


def test_it_needs_a_person_until_every_failed_reply_is_retried(acme, number, meta):
    id = number.hear(ANA.says("hello"))
    meta.script = [GraphError(131026)] * 2
    for text in "ab":
        number.reply(id, text)
    for message in acme.messages(id, "operator"):
        assert acme.conversation(id)["waiting_since"]
        acme.post(f"conversations/{id}/messages/{message['id']}/retry")
        run_outbox()
    assert acme.conversation(id)["waiting_since"] is None


def test_an_arrival_left_by_an_earlier_release_is_stored(acme, number, meta):
    event = {
        **{"type": "Inbound", "external_id": "wamid.1", "timestamp": int(time.time())},
        **{"sender_ids": ["BR.1001"], "reply_to": "BR.1001", "name": "Ana", "phone": ""},
        **{"text": "look", "media_id": meta.hold(PNG), "file_name": "image"},
        **{"refers_to": "", "wants_answer": True},
    }
    with acme.scope():
        place = {"organization": acme.organization, "account_id": number.id, "lane": "BR.1001"}
        Arrival.objects.create(**place, event=event)
    (message,) = acme.messages(number.hear())
    assert (message["text"], message["attachments"][0]["name"]) == ("look", "image.png")
