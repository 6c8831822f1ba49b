import pytest

from tests.inbox.offers import LABELS, offer, text_of
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.whatsapp.number import ANA
from tests.standins.whatsapp import GraphError, status

LONG = [f"Fritadeira 👩‍👩‍👧 elétrica sem óleo {'muito ' * 6}de {n} L" for n in (4, 8, 12)]


def offered(acme, number, labels=LABELS):
    id = number.hear(ANA.says("what about that?"))
    offer(acme.organization.pk, id, labels)
    run_outbox()
    return id


@pytest.mark.parametrize(("labels", "form"), [(LONG[:2], "button"), (LONG, "list")])
def test_a_tap_arrives_as_the_whole_label(acme, number, meta, labels, form):
    id = offered(acme, number, labels)
    (sent,) = meta.sent
    assert sent["interactive"]["type"] == form
    assert sent["interactive"]["body"]["text"] == text_of(labels)

    for place in range(len(labels) + 1):
        number.hear(ANA.taps(sent, place))
    assert number.texts(id)[1:] == [*labels, "None of these"]


@pytest.mark.parametrize(
    ("labels", "script"), [(["🍳" * 100, "Pix"], []), (LABELS, [GraphError(131009)])]
)
def test_what_does_not_fit_or_is_refused_goes_as_numbered_text(acme, number, meta, labels, script):
    meta.script += script
    id = offered(acme, number, labels)
    assert (len(meta.sent), meta.texts) == (1, [text_of(labels)])
    assert number.deliveries(id) == ["sent"] and acme.conversation(id)["owner"] == "ai"


def test_throttled_buttons_are_tried_again_and_undelivered_ones_resent_as_text(acme, number, meta):
    meta.script.append(GraphError(130429))
    id = offered(acme, number)
    let_pass(acme, seconds=10)
    assert [sent["type"] for sent in meta.sent] == ["interactive"]

    number.hear(status(meta.sent[0], "failed", code=131026))
    acme.post(f"conversations/{id}/messages/{acme.messages(id, 'ai')[0]['id']}/retry")
    run_outbox()
    assert meta.texts == [text_of(LABELS)]
