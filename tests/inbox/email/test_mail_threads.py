from datetime import timedelta

import pytest
from django.utils import timezone

from inbox.models import Conversation
from tests.api import RETURNS
from tests.inbox.email.mails import mail, plain_of, reply_to
from tests.inbox.email.shop import Shop

EVE = "eve@elsewhere.example"


def resolve(tenant, conversation, *, days_ago):
    tenant.post(f"conversations/{conversation['id']}/resolve")
    with tenant.scope():
        Conversation.objects.update(resolved_at=timezone.now() - timedelta(days=days_ago))


def test_a_customer_has_a_conversation_for_each_thread_even_with_one_subject(shop):
    one, two = mail("One"), mail("Two")
    shop.receive(one, two, reply_to(one, "One more"), reply_to(two, "Two more"))
    assert shop.threads == [["One", "One more"], ["Two", "Two more"]]
    assert len({each["contact"]["id"] for each in shop.conversations}) == 1


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"References": None},
        {"In_Reply_To": None, "subject": "Something else"},
        {"References": None, "In_Reply_To": "<replaced@provider.example>", "subject": "RES: order"},
        {"References": None, "In_Reply_To": None},
    ],
)
def test_a_reply_to_ours_joins_its_thread_whatever_headers_survive(shop, smtp, headers):
    shop.reply(shop.receive(mail("One", "Order")))
    shop.receive(mail("Two", "Invoice"), reply_to(smtp.mails[0], "More", **headers))
    assert shop.threads == [["One", "More"], ["Two"]]


def test_a_reply_that_overtakes_the_first_mail_shares_its_conversation(shop):
    first = mail("One")
    shop.receive(reply_to(first, "Two"), first)
    assert shop.threads == [["Two", "One"]]


def test_a_reply_reopens_a_recent_conversation_and_is_linked_to_an_old_one(acme, shop):
    first = mail("One")
    old = shop.receive(first)
    resolve(acme, old, days_ago=3)
    assert shop.receive(reply_to(first, "Two"))["status"] == "open"
    resolve(acme, old, days_ago=8)
    new = shop.receive(reply_to(first, "Three"), reply_to(first, "Four"))
    assert shop.threads == [["One", "Two"], ["Three", "Four"]]
    assert (old["previous_id"], new["previous_id"]) == (None, old["id"])
    assert (
        f"comes from conversation #{old['id']}" in acme.browser().get(f"/inbox/{new['id']}/").text
    )


@pytest.mark.parametrize("headers", [{"sender": EVE}, {"Reply_To": EVE}, {"Cc": EVE}])
def test_knowing_a_message_id_gets_a_stranger_nothing_of_the_thread(acme, shop, smtp, headers):
    acme.learn(*RETURNS)
    theirs = shop.receive(mail("My code is zebra-one", "Private matter"))
    shop.reply(theirs, "Your new code is zebra-two")
    shop.answer(reply_to(smtp.mails[0], "Qual o prazo para devolver?", subject="Re: x", **headers))
    shop.reply(theirs, "Your last code is zebra-three")
    to_eve = [each.content.decode() for each in smtp.envelopes if EVE in each.rcpt_tos]
    assert len(to_eve) == ("Cc" not in headers)
    assert not any(secret in "".join(to_eve) for secret in ("zebra", "Private"))
    assert smtp.envelopes[-1].rcpt_tos == ["ana@customer.example"]


def test_a_contact_form_names_the_customer_in_reply_to(acme, shop, smtp):
    acme.learn(*RETURNS)
    for sender, customer in (
        ("support@shop.example", "bia"),
        ("Loja <no-reply@shop.example>", "caio"),
    ):
        form = mail(
            "Qual o prazo para devolver?", "Contato", sender, Reply_To=f"{customer}@x.example"
        )
        (answer,) = shop.answer(form)
        assert answer["To"] == f"{customer}@x.example" and "30 dias" in plain_of(answer)
    assert [each["contact"]["name"] for each in shop.conversations] == ["", ""]


def test_each_site_has_its_own_conversation_of_a_mail_to_both(acme, smtp, shop):
    acme.post("sites", slug="outlet", name="Outlet")
    outlet = Shop(acme, smtp, address="outlet@shop.example", site="outlet")
    both = mail("To both", Cc="outlet@shop.example")
    shop.receive(both)
    outlet.receive(both)
    assert [(each["site"], each["cc"], each["previous_id"]) for each in shop.conversations] == [
        ("default", [], None),
        ("outlet", [], None),
    ]


def test_a_mail_to_two_mailboxes_of_one_site_is_one_message(acme, smtp, shop):
    sales = Shop(acme, smtp, address="sales@shop.example")
    first = mail("One")
    for sent in first, reply_to(first, "Two"):
        shop.receive(sent)
        sales.receive(sent)
    assert shop.threads == [["One", "Two"]]


def test_replies_to_two_notices_with_one_subject_are_two_threads(shop):
    for order in "12":
        shop.reply(shop.receive(reply_to(mail(subject="Your order has shipped"), order)))
    assert shop.threads == [["1"], ["2"]]
