import itertools
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError
from django.utils import timezone

from agents.replies.claims import claim
from inbox import outbox_tasks
from inbox.actions.operators import post_message
from inbox.channels import arrivals, calls, storing
from inbox.channels.whatsapp import graph
from inbox.models import Conversation
from inbox.outbox import progress, publishing, queue
from tenants.models import Member
from tests.inbox import web_pages
from tests.inbox.outbox.worker import finish_requests, let_pass, run_outbox
from tests.inbox.pages import press
from tests.inbox.whatsapp.number import ANA, OGG, PDF, PNG
from tests.standins.script import DROP, HANG, NOT_JSON
from tests.standins.server import Response
from tests.standins.whatsapp import GraphError, Then, status

UNDELIVERED = "A message did not reach the customer"


@pytest.fixture
def id(number):
    return number.hear(ANA.says("hello"))


def answer(acme, id):
    acme.run_agent(id)
    run_outbox()


def retry(api, acme, id):
    last = [message for message in acme.messages(id) if message["delivery"]][-1]
    response = api.request("POST", f"conversations/{id}/messages/{last['id']}/retry")
    run_outbox()
    return response.status_code


def send_files(acme, id, text, **files):
    with acme.scope():
        named = [ContentFile(content, name.replace("_", ".")) for name, content in files.items()]
        post_message(Member.objects.get(), id, text, files=named)
    run_outbox()


def test_an_answer_and_a_notice_are_one_message_each_and_notes_stay_in(acme, number, meta, id):
    answer(acme, id)
    acme.post(f"conversations/{id}/messages", text="a note", private=True)
    number.hear(ANA.says("I want to talk to a person"))
    answer(acme, id)
    number.reply(id, "**Hi**, Ana")
    assert meta.texts == [*number.texts(id, "ai"), number.texts(id, "system")[0], "*Hi*, Ana"]
    assert number.deliveries(id) == ["sent"] * 3


def test_a_long_reply_is_split_at_sentences_and_shows_its_worst_part(acme, number, meta, id):
    number.reply(id, "x" * 4096)
    text = " ".join(f"This is sentence {n}." for n in range(450))
    meta.script = [None, GraphError(131026)]
    number.reply(id, text)
    assert number.deliveries(id) == ["sent", "failed"]
    assert retry(acme, acme, id) == 200
    whole, first, third, second = meta.texts
    assert whole == "x" * 4096 and " ".join([first, second, third]) == text
    assert first.endswith(".") and second.endswith(".")
    number.hear(*(status(sent, "read") for sent in meta.sent[:3]))
    assert number.deliveries(id) == ["read", "sent"]


def test_files_go_as_their_kind_with_the_text_as_a_caption(acme, number, meta, id):
    meta.media_script = [DROP]
    send_files(acme, id, "**Here**", box_png=PNG, label_pdf=PDF, list_csv=b"a,b")
    let_pass(acme, seconds=3)
    send_files(acme, id, "Listen", note_ogg=OGG)
    image, document, table, text, audio = [sent[sent["type"]] for sent in meta.sent]
    assert [sent["type"] for sent in meta.sent] == [
        "image",
        "document",
        "document",
        "text",
        "audio",
    ]
    assert (image["caption"], document["filename"], text["body"]) == (
        "*Here*",
        "label.pdf",
        "Listen",
    )
    assert [meta.uploads[file["id"]][1] for file in (image, table, audio)] == [PNG, b"a,b", OGG]
    meta.media_script = [GraphError(100, details="The <file> is damaged")]
    send_files(acme, id, "", box_png=PNG)
    assert number.deliveries(id) == ["sent", "sent", "failed"]
    page = acme.browser().get(f"/inbox/{id}/").text
    assert "type or size was not accepted" in page and "The &lt;file&gt; is damaged" in page


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("nota.xml", b'<?xml version="1.0"?><nfeProc/>'),
        ("lista.csv", "a;b".encode("utf-16")),
        ("carros.csv", b"BMW;X1;2020\n"),
        ("codigos.txt", b"ID3,GIFT\n"),
        ("pedido.docx", b"PK\3\4" + bytes(40)),
    ],
)
def test_a_file_goes_under_its_name_in_a_type_that_meta_takes(
    acme, number, meta, id, name, content
):
    send_files(acme, id, "", **{name: content})
    (sent,) = (each["document"] for each in meta.sent)
    assert (sent["filename"], meta.uploads[sent["id"]][1]) == (name, content)


@pytest.mark.parametrize(
    ("name", "start", "size", "why"),
    [
        ("fotos.zip", b"PK\3\4", 50, "does not take files like"),
        ("som.ogg", b"OggS\0\2\1vorbis", 50, "does not take files like"),
        ("gato.gif", b"GIF89a", 50, "does not take files like"),
        ("foto.heic", b"\0\0\0\x18ftypheic", 50, "does not take files like"),
        ("foto.jpg", b"\xff\xd8\xff\xe0", 6 * 2**20, "takes 5 MB of this kind"),
    ],
)
def test_a_file_that_meta_would_refuse_is_refused_first(acme, number, id, name, start, size, why):
    operator = acme.browser("operator")
    for private, is_refused in ("", True), ("true", False):
        file = ContentFile(start + bytes(size), name)
        response = press(operator, id, "send", text="Here", files=file, private=private)
        assert (why in response.text) == is_refused
    assert number.deliveries(id) == []


def test_a_late_read_stops_a_resend_that_has_not_left(acme, number, meta, id):
    meta.script = [Then(DROP)]
    number.reply(id, "hi")
    let_pass(acme, minutes=6)
    meta.script = [GraphError(130429)]
    assert retry(acme, acme, id) == 200
    number.hear(status(meta.sent[0], "read"))
    let_pass(acme, minutes=5)
    assert meta.texts == ["hi"] and number.deliveries(id) == ["read"]


@pytest.mark.parametrize(("mode", "is_shown"), [("auto", True), ("draft", False)])
def test_typing_shows_while_the_agent_works(acme, number, meta, monkeypatch, mode, is_shown):
    acme.configure(agent_mode=mode)
    question, queued = ANA.says("hello"), []
    id = number.hear(question)
    monkeypatch.setattr(publishing, "enqueue", lambda task, *arguments: queued.append(arguments))
    with acme.scope():
        claim(id)
    for _ in "while it works", "once it is over":
        for arguments in queued:
            outbox_tasks.show_typing(*arguments)
        finish_requests()
        acme.post(f"conversations/{id}/take-over")
    assert meta.typing == [question["messages"][0]["id"]] * is_shown


def test_statuses_only_move_forward(acme, number, meta, id):
    orders = [*itertools.permutations(["sent", "delivered", "read"])]
    orders += [
        ("failed", "sent"),
        ("delivered", "failed"),
        ("failed", "delivered"),
        ("played", "?"),
    ]
    for _ in orders:
        acme.post(f"conversations/{id}/messages", text="hi")
    run_outbox()
    pairs = zip(meta.sent, orders, strict=True)
    number.hear(
        *(status(sent, name, echo=name != "read") for sent, order in pairs for name in order)
    )
    assert number.deliveries(id) == ["read"] * 6 + ["failed", "delivered", "delivered", "read"]


@pytest.mark.parametrize("echo", [True, False])
def test_a_status_may_come_before_the_send_returns(acme, number, meta, id, echo):
    def status_first():
        number.tell(status(meta.sent[0], "delivered", echo=echo))
        with acme.scope():
            storing.store(arrivals.claim(number.id))

    meta.script = [Then(status_first)]
    number.reply(id, "hi")
    assert number.deliveries(id) == ["delivered"]


@pytest.mark.parametrize(
    "fault", [Then(HANG), Then(DROP), Then(NOT_JSON), Response("Timeout", 504)]
)
def test_a_send_in_doubt_is_not_repeated_and_releases_the_next(
    acme, number, meta, id, monkeypatch, fault
):
    meta.script = [fault]
    with monkeypatch.context() as patch:
        patch.setattr(graph, "REQUEST_SECONDS", 1)
        number.reply(id, "in doubt")
    number.reply(id, "next")
    assert retry(acme, acme, id) == 409
    let_pass(acme, hours=1)
    assert number.deliveries(id) == ["unknown", "sent"] and len(meta.requests) == 2


def test_a_status_ends_the_doubt_and_no_alert_follows(acme, number, meta, id):
    meta.script = [Then(DROP)]
    answer(acme, id)
    number.hear(status(meta.sent[0], "sent"))
    let_pass(acme, minutes=6)
    assert number.deliveries(id) == ["sent"] and acme.conversation(id)["owner"] == "ai"


def test_five_minutes_of_doubt_alert_an_operator_who_may_then_resend(acme, number, meta, id):
    meta.script = [DROP]
    answer(acme, id)
    let_pass(acme, minutes=4)
    assert number.texts(id, "system") == [] and retry(acme, acme, id) == 409
    let_pass(acme, minutes=1)
    let_pass(acme, minutes=10)
    assert len(number.texts(id, "system")) == 1 and acme.conversation(id)["owner"] == "human"
    assert "may get this message twice" in acme.browser().get(f"/inbox/{id}/").text
    assert retry(acme, acme, id) == 200
    assert number.deliveries(id) == ["sent"] and len(meta.sent) == 1


def test_what_a_dead_worker_was_sending_is_unknown(acme, number, meta, id):
    acme.run_agent(id)
    with acme.scope():
        assert queue.claim(None, number.id)
    let_pass(acme, seconds=30)
    assert number.deliveries(id) == ["unknown"] and meta.requests == []


@pytest.mark.parametrize("step", [(calls, "window_is_closed"), (progress, "advance")])
def test_a_database_error_before_or_after_the_request_sends_it_once(
    acme, number, meta, id, monkeypatch, step
):
    real = getattr(*step)

    def fail_once(*arguments):
        monkeypatch.setattr(*step, real)
        raise OperationalError

    monkeypatch.setattr(*step, fail_once)
    number.reply(id, "hi")
    let_pass(acme, seconds=30)
    assert number.deliveries(id) == ["sent"] and meta.texts == ["hi"]


def test_a_passing_error_is_retried_in_order_for_two_minutes(acme, number, meta, id):
    meta.script = [GraphError(130429), Response("Busy", 503)]
    number.reply(id, "first")
    number.reply(id, "second")
    for _ in range(2):
        let_pass(acme, seconds=5)
    assert meta.texts == ["first", "second"]
    meta.script = [GraphError(131016, 503)] * 9
    number.reply(id, "third")
    let_pass(acme, minutes=2)
    assert number.deliveries(id) == ["sent", "sent", "failed"]


@pytest.mark.parametrize("by_status", [False, True])
def test_an_undeliverable_answer_goes_to_a_person_who_can_retry(
    acme, rival, number, meta, id, by_status
):
    meta.script = [] if by_status else [GraphError(131042)]
    answer(acme, id)
    failures = [status(sent, "failed", code=131042) for sent in meta.sent]
    number.hear(*failures)
    conversation = acme.conversation(id)
    assert conversation["owner"] == "human" and "payment" in conversation["handoff"]["summary"]
    page = acme.browser().get(f"/inbox/{id}/").text
    assert "problem with its payment method. (Code 131042)" in page and "Send again" in page
    assert [retry(api, acme, id) for api in (rival, acme.with_key("client"))] == [404, 403]
    assert [retry(acme, acme, id) for _ in range(2)] == [200, 409]
    number.hear(*failures)
    assert number.deliveries(id) == ["sent"] and number.texts(id, "system") == [UNDELIVERED]


def test_a_failure_reopens_a_resolved_conversation_unless_a_newer_one_is_open(
    acme, number, meta, id
):
    number.reply(id, "first"), number.reply(id, "second")
    acme.post(f"conversations/{id}/resolve")
    number.hear(status(meta.sent[0], "failed", code=131026))
    assert acme.conversation(id)["status"] == "open"
    acme.post(f"conversations/{id}/resolve")
    with acme.scope():
        Conversation.objects.update(resolved_at=timezone.now() - timedelta(days=2))
    assert number.hear(ANA.says("me again")) != id
    number.hear(status(meta.sent[1], "failed", code=131026))
    assert acme.conversation(id)["status"] == "resolved" and number.deliveries(id) == ["failed"] * 2


def test_an_approved_draft_ends_with_the_link_to_its_page(acme, number, meta):
    acme.configure(agent_mode="draft")
    web_pages.learn_page(acme)
    acme.run_agent(id := number.hear(ANA.says(web_pages.QUESTION)))
    acme.post(f"conversations/{id}/send-draft", draft_id=acme.conversation(id)["draft"]["id"])
    run_outbox()
    (text,) = meta.texts
    assert "30 dias" in text and text.endswith(f"\n{web_pages.PAGE}")


def test_a_quote_is_whatsapps_own_and_never_costs_the_reply(acme, number, meta, id):
    (asked,) = acme.messages(id, "customer")
    first = acme.post(f"conversations/{id}/messages", text="One", in_reply_to=asked["id"])
    run_outbox()
    acme.post(f"conversations/{id}/messages", text="Two", in_reply_to=first["id"])
    run_outbox()
    meta.script.append(GraphError(131009))
    acme.post(f"conversations/{id}/messages", text="Three", in_reply_to=asked["id"])
    run_outbox()
    quoted = [sent.get("context", {}).get("message_id") for sent in meta.sent]
    assert quoted == [asked["external_id"], meta.sent[0]["id"], None]
    assert number.deliveries(id) == ["sent"] * 3
