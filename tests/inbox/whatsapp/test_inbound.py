import json

from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from inbox.attachments import MAX_ATTACHED_BYTES
from inbox.channels import arrivals
from inbox.channels.whatsapp import media
from inbox.channels.whatsapp.adapter import WhatsApp
from inbox.models import Arrival, Attachment, Conversation
from tests.cast import at_once
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.whatsapp.number import ANA, DAY, OGG, PDF, PNG, Number
from tests.standins.script import DROP
from tests.standins.whatsapp import (
    VERIFY_TOKEN,
    GraphError,
    Person,
    WhatsAppStandIn,
    body_of,
    signed,
    status,
)


def waiting(tenant):
    with tenant.scope():
        return Arrival.objects.count()


def test_the_handshake_returns_the_bare_challenge_for_the_right_token(number):
    query = {"hub.mode": "subscribe", "hub.verify_token": VERIFY_TOKEN, "hub.challenge": "<b>42"}
    response = Client().get(number.path, query)
    assert (response.text, response["Content-Type"]) == ("<b>42", "text/plain; charset=utf-8")
    for wrong in {"hub.verify_token": "não"}, {"hub.verify_token": ""}, {"hub.mode": "other"}:
        assert Client().get(number.path, query | wrong).status_code == 403
    assert Client().get("/channels/whatsapp/unknown", query).status_code == 404


def test_the_signature_covers_the_raw_bytes(acme, number):
    body = body_of(ANA.says("olá"))
    wrong = [{}, signed(body, "another"), signed(body + b" "), {"X-Hub-Signature-256": "sha256=é"}]
    assert [number.post(body, headers).status_code for headers in wrong] == [403] * 4
    assert number.post(b"{not json").status_code == 400
    assert waiting(acme) == 0
    spaced = json.dumps(json.loads(body), indent=3, ensure_ascii=False).encode()
    assert number.post(spaced).status_code == 200
    assert number.texts(number.hear()) == ["olá"]


def test_every_message_of_a_3_mb_batch_is_stored_in_the_order_written(acme, number):
    bia = Person("5511977776666", "BR.1002", "Bia")
    values = [ANA.says("third"), bia.says("mine"), ANA.says("first", ago=9)]
    together = {key: [item for value in values for item in value[key]] for key in values[0]}
    number.hear(together, ANA.says("second", ago=5) | {"padding": "." * 3 * 1024 * 1024})
    stored = {one["contact"]["name"]: number.texts(one["id"]) for one in number.conversations()}
    assert stored == {"Ana": ["first", "second", "third"], "Bia": ["mine"]}
    assert waiting(acme) == 0


def test_a_redelivery_is_stored_and_answered_once(acme, number, meta):
    message = ANA.says("hello")
    at_once(*[lambda: number.tell(message, message)] * 3)
    id = number.hear()
    acme.run_agent(id)
    number.hear(message)
    assert acme.run_agent(id) is None
    assert number.texts(id) == ["hello"] and len(meta.sent) == 1


def test_what_a_dead_worker_held_is_stored_later_and_in_order(acme, number):
    number.tell(ANA.says("first"), ANA.says("second"))
    with acme.scope():
        assert arrivals.claim(number.id)
    assert number.hear() is None
    let_pass(acme, seconds=30)
    assert number.texts(number.hear()) == ["first", "second"]


def test_statuses_and_downloads_do_not_hold_up_text(acme, number, meta):
    statuses = [status({"id": f"wamid.{n}"}, "read") for n in range(9)]
    images = [Person(user_id=f"BR.{n}").sends("image", {"id": "1"}) for n in range(9)]
    number.tell(*statuses, *images)
    number.tell(ANA.says("hello"))
    with acme.scope():
        claimed = [*iter(lambda: arrivals.claim(number.id), None)]
    assert len(claimed) < 10 and claimed[-1].event["text"] == "hello"


def test_an_overtaken_message_does_not_shorten_the_window(acme, number):
    newer = ANA.says("newer")
    number.hear(newer)
    number.hear(ANA.says("older", ago=DAY - 60))
    with acme.scope():
        ends_at = Conversation.objects.get().reply_window_ends_at
    assert ends_at.timestamp() == int(newer["messages"][0]["timestamp"]) + DAY


def test_a_message_over_a_day_late_goes_to_a_person(acme, number, meta):
    id = number.hear(ANA.says("is anyone there?", ago=DAY + 60))
    assert acme.run_agent(id) is None and meta.sent == []
    assert acme.conversation(id)["owner"] == "human"
    assert "over a day late" in number.texts(id, "system")[0]
    with acme.scope():
        assert Conversation.objects.get().waits_for_the_team


def test_each_type_reads_sensibly(number):
    place = {"latitude": -3.73, "longitude": -38.52, "name": "Shop", "address": "1 Main St"}
    card = {"name": {"formatted_name": "Rui"}, "phones": [{"phone": "+55 88 3000-0000"}]}
    item = {"product_retailer_id": "mug", "quantity": 2, "item_price": 30, "currency": "BRL"}
    row = {"type": "list_reply", "list_reply": {"id": "1", "title": "Pix", "description": "Now"}}
    expected = {
        "a\ufffdb": ("text", {"body": "a\x00\ud83db"}),
        "Yes": ("button", {"text": "Yes", "payload": "y"}),
        "No": ("interactive", {"type": "button_reply", "button_reply": {"id": "n", "title": "No"}}),
        "Pix\nNow": ("interactive", row),
        "[Location]\nShop\n1 Main St\nhttps://maps.google.com/?q=-3.73,-38.52": ("location", place),
        "[Reacted with 👍]": ("reaction", {"message_id": "wamid.x", "emoji": "👍"}),
        "[Removed a reaction]": ("reaction", {"message_id": "wamid.x"}),
        "[Shared a contact]\nRui\n+55 88 3000-0000": ("contacts", [card]),
        "[Order]\n2 × mug (BRL 30)": ("order", {"product_items": [item]}),
        "[Edited a message]\nb": ("edit", {"message": {"type": "text", "text": {"body": "b"}}}),
        "[Unsupported message type: poll]": ("unsupported", {"type": "poll"}),
        "[Unsupported message type: hologram]": ("hologram", {"depth": 3}),
    }
    id = number.hear(*(ANA.sends(*message) for message in expected.values()))
    assert number.texts(id) == list(expected)


def test_a_reaction_shows_its_message_and_wants_no_answer(acme, number, meta):
    id = number.hear(ANA.says("hello"))
    number.reply(id, "Your refund is on its way")
    acme.post(f"conversations/{id}/resolve")
    assert (
        number.hear(ANA.sends("reaction", {"message_id": meta.sent[0]["id"], "emoji": "❤"})) == id
    )
    assert acme.conversation(id)["status"] == "resolved" and acme.run_agent(id) is None
    assert "About: <bdi>Your refund is on its way" in acme.browser().get(f"/inbox/{id}/").text


def test_images_audio_and_documents_become_attachments_in_order(acme, number, meta):
    id = number.hear(
        ANA.sends("image", {"id": meta.hold(PNG), "caption": "it came broken"}),
        ANA.sends("audio", {"id": meta.hold(OGG), "voice": True}),
        ANA.sends("document", {"id": meta.hold(PDF), "filename": "../invoice.pdf"}),
        ANA.says("see?"),
    )
    assert number.texts(id) == ["it came broken", "", "", "see?"]
    with acme.scope():
        stored = [(one.name, one.file.read()) for one in Attachment.objects.all()]
    assert stored == [("image.png", PNG), ("voice.ogg", OGG), ("invoice.pdf", PDF)]


def test_a_message_does_not_wait_for_a_file_that_fails_and_gets_it_later(acme, number, meta):
    meta.media_script = [DROP, *[GraphError(131000, 500)] * 20]
    number.hear(ANA.sends("image", {"id": meta.hold(PNG), "caption": "look"}), ANA.says("there?"))
    let_pass(acme, seconds=2)
    id = number.hear()
    assert number.texts(id) == ["look\n[Sent a file that could not be downloaded]", "there?"]
    meta.media_script = []
    let_pass(acme, hours=1)
    first = acme.messages(id)[0]
    assert (first["text"], len(first["attachments"]), waiting(acme)) == ("look", 1, 0)


def test_a_file_over_the_limit_is_named_and_not_kept(acme, number, meta):
    id = number.hear(ANA.sends("video", {"id": meta.hold(bytes(MAX_ATTACHED_BYTES + 1))}))
    assert number.texts(id) == ["[Sent a file over 20 MB, which was not kept]"]
    assert waiting(acme) == 0


def test_the_token_goes_to_no_other_server(acme, number, meta):
    with WhatsAppStandIn() as stranger:
        meta.files_url, stranger.files = stranger.url, meta.files
        number.hear(ANA.sends("image", {"id": meta.hold(PNG)}))
        let_pass(acme, seconds=2)
        assert number.texts(number.hear()) == ["[Sent a file that could not be downloaded]"]
    real, files = "https://graph.facebook.com", "https://lookaside.fbsbx.com/a"
    assert media.may_see_token(files, real) and not media.may_see_token(files, meta.url)
    for url in (
        "http://a.fbsbx.com/",
        "https://a.fbsbx.com.example/",
        "https://a.fbsbx.com@example/",
    ):
        assert not media.may_see_token(url, real)


def test_updates_go_to_the_number_that_they_name_and_answers_leave_from_it(
    acme, rival, number, meta
):
    meta.numbers.update("234")
    acme.post("sites", slug="north")
    Number(acme, meta, phone_number_id="2", site="north")
    Number(rival, meta, phone_number_id="4")
    meta.app_secret = "another app"
    Number(acme, meta, phone_number_id="3", app_secret=meta.app_secret)
    for number_id in "2345":
        assert number.post(body_of(ANA.says("hello"), number_id=number_id)).status_code == 200
    run_outbox()
    (conversation,) = number.conversations()
    assert number.texts(conversation["id"]) == ["hello"] and conversation["site"] == "north"
    assert rival.get("conversations")["results"] == []
    number.reply(conversation["id"], "hi")
    assert meta.sent[0]["from"] == "2"


def test_unknown_fields_and_shapes_are_acknowledged(acme, number):
    changes = [{"field": "calls", "value": {}}, {"field": "messages", "value": {"errors": [{}]}}, 7]
    for body in [], {}, {"entry": "?"}, {"entry": [{"changes": changes}]}:
        assert number.post(json.dumps(body).encode()).status_code == 200
    assert waiting(acme) == 0


KEYS = [
    "id",
    "from",
    "from_user_id",
    "timestamp",
    "text",
    "body",
    "system",
    "location",
    "reaction",
    "image",
    "errors",
    "code",
]
KINDS = [
    "text",
    "system",
    "location",
    "reaction",
    "image",
    "interactive",
    "contacts",
    "order",
    "edit",
]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(KINDS), ANYTHING, ANYTHING)
def test_a_message_with_a_sender_is_read_whatever_it_holds(kind, content, timestamp):
    body = json.loads(body_of(ANA.sends(kind, content, timestamp=timestamp)))
    ((event,),) = [update.events for update in WhatsApp().read(body)]
    assert (event.text or event.media_id) and "\x00" not in event.text
