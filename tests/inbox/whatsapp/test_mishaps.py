import time
from unittest.mock import patch

from agents.replies.history import chat_of
from inbox.channels import storing
from inbox.models import Arrival, Conversation
from tests.dump import tables_holding
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.whatsapp.number import ANA, PNG, Number
from tests.standins.receiver import Receiver
from tests.standins.whatsapp import GraphError, Person, Then, body_of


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


def test_an_arrival_that_keeps_failing_calls_a_person_and_lets_the_rest_pass(acme, number):
    def receive(account, inbound, files, real=storing.receive):
        assert inbound.text != "poison"
        return real(account, inbound, files)

    with patch.object(storing, "receive", receive):
        number.hear(ANA.says("poison", ago=5), ANA.says("anyone?"))
        for _ in range(storing.ATTEMPTS_BEFORE_ALERT):
            let_pass(acme, minutes=1)
    id = number.hear()
    assert number.texts(id) == ["[Sent a message that could not be stored]", "anyone?"]
    assert acme.conversation(id)["owner"] == "human"
    assert "server’s log says why" in acme.browser("operator").get("/inbox/").text
    let_pass(acme, hours=1)
    assert "poison" in number.texts(id)
    assert "server’s log says why" not in acme.browser("operator").get("/inbox/").text


def test_a_file_that_comes_late_reaches_webhooks(acme, number, meta, settings):
    settings.ALLOW_PRIVATE_URLS = True
    with Receiver() as receiver:
        receiver.subscribe(acme)
        meta.media_script = [GraphError(131000, 500)] * 10
        number.hear(ANA.sends("image", {"id": meta.hold(PNG)}))
        let_pass(acme, minutes=1)
        # A webhook's body is built when it is sent, so this one must leave before the file comes.
        run_outbox()
        meta.media_script = []
        let_pass(acme, minutes=1)
        run_outbox()
    told = [(event["type"], len(event["data"]["attachments"])) for event in receiver.events]
    assert told == [("message.created", 0), ("message.updated", 1)]


def test_a_file_damaged_on_the_way_is_fetched_again(acme, number, meta):
    media_id = meta.hold(PNG)
    meta.media_script = [Then(lambda: meta.files.update({media_id: PNG[:20]}))]
    assert number.hear(ANA.sends("image", {"id": media_id})) is None
    meta.files[media_id] = PNG
    let_pass(acme, seconds=2)
    assert acme.messages(number.hear())[0]["attachments"][0]["size"] == len(PNG)


def test_erasure_and_export_reach_what_is_not_yet_stored(acme, number):
    contact = acme.conversation(number.hear(ANA.says("hello")))["contact"]["id"]
    number.tell(ANA.says("zebra"), Person("5511977776666").says("someone else"))
    export = acme.request("GET", f"contacts/{contact}/export").getvalue().decode()
    assert "zebra" in export and "someone else" not in export
    acme.ok("DELETE", f"contacts/{contact}")
    assert number.texts(number.hear()) == ["someone else"] and len(number.conversations()) == 1


def test_a_reply_that_is_removed_before_it_leaves_never_does(acme, number, meta):
    id = number.hear(ANA.says("hello"))
    wrong = acme.post(f"conversations/{id}/messages", text="zxqsecret")
    acme.ok("DELETE", f"conversations/{id}/messages/{wrong['id']}")
    number.reply(id, "Hello, Ana")
    assert number.deliveries(id) == ["failed", "sent"]
    assert "zxqsecret" not in str(meta.requests) and tables_holding("zxqsecret") == set()
