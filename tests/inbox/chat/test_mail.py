"""A visitor who left an e-mail and went away."""

import json
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from config.ops.backups.restoring import _doubt_unsent_messages
from config.ops.public_url import PublicUrl
from inbox import outbox_tasks
from inbox.chat.mail import sending
from inbox.chat.mail.echoes import without_echoes
from inbox.models import Message, UnseenReply
from tenants.lib import mail
from tests.cast import at_once
from tests.inbox.chat.visitor import Visitor, file
from tests.inbox.outbox.worker import finish_requests
from tests.stack import free_port
from tests.standins.smtp import KEEP_AND_HANG_UP

RETURNS = (
    "Returns",
    "You can return a product within 30 days of the purchase, at https://shop.example/returns.",
)
QUESTION = "How many days do I have to return a product?"


class Killed(BaseException):
    pass


def leave(visitor, email="ana@example.com", **details):
    id = visitor.say("hello, is anybody there? zebra")
    assert visitor.post("contact", reach=email, **details).status_code == 200
    return id


@pytest.fixture
def away(acme, own_mail, visitor):
    """The id of the visitor's conversation."""
    acme.configure(language="en")
    return leave(visitor, name="Zuleica")


def reply(acme, id, text="It ships today.", **fields):
    return acme.post(f"conversations/{id}/messages", text=text, **fields)["id"]


def age(acme, **duration):
    with acme.scope():
        UnseenReply.objects.update(due_at=F("due_at") - timedelta(**duration))
        Message.objects.update(created_at=F("created_at") - timedelta(**duration))


def let_pass(acme, **duration):
    age(acme, **duration or {"seconds": 45})
    outbox_tasks.mail_visitors()
    finish_requests()


def lines(acme, id):
    with acme.scope():
        about_mail = Message.objects.filter(conversation=id, activity__contains="mailed")
        return list(about_mail.order_by("id").values_list("activity", flat=True))


def claim(acme, id):
    age(acme, seconds=45)
    with acme.scope():
        return sending.claim_replies(id)


def erase(acme, id):
    acme.ok("DELETE", f"contacts/{acme.conversation(id)['contact']['id']}")


def test_unseen_replies_go_once_in_one_mail_with_nothing_else(acme, own_mail, visitor, away):
    reply(acme, away, "It ships today, já.")
    let_pass(acme, seconds=20)
    reply(acme, away, "A secret note.", private=True)
    reply(acme, away, "It comes on Friday.")
    assert not own_mail.mails
    let_pass(acme, seconds=25)
    let_pass(acme, hours=1)

    (sent,) = own_mail.mails
    body = sent.get_content()
    assert body.index("It ships today, já.") < body.index("It comes on Friday.")
    assert (sent["To"], sent["Auto-Submitted"]) == ("ana@example.com", "auto-generated")
    for kept_out in ("secret", "zebra", "Zuleica", visitor.token, "http"):
        assert kept_out not in f"{sent.items()} {body}"
    assert lines(acme, away) == ["mailed"]
    assert "sent to their e-mail" in acme.browser().get(f"/inbox/{away}/").text
    assert "e-mail" not in visitor.reads()


def test_without_a_server_or_an_address_nothing_waits(acme, own_mail, settings, visitor):
    reply(acme, leave(Visitor(), "+55 11 98888-7777"))
    reply(acme, acme.say("oi", {"external_id": "x", "email": "api@example.com"}))
    settings.EMAIL_HOST = ""
    reply(acme, leave(visitor))
    with acme.scope():
        assert not UnseenReply.objects.exists() and not visitor.look()["mails_replies"]


def test_what_the_visitor_saw_is_not_mailed(acme, own_mail, visitor, away):
    seen, unseen = reply(acme, away, "First."), reply(acme, away, "Second.")
    assert visitor.look()["mails_replies"]  # fetching, as a hidden tab does, is not seeing
    assert visitor.post("seen", through=seen).status_code == 200
    stranger = Visitor()
    stranger.say()
    assert stranger.post("seen", through=unseen).status_code == 200
    assert visitor.post("seen", through="all").status_code == 400
    let_pass(acme)
    (sent,) = own_mail.mails
    assert "Second." in sent.get_content() and "First." not in sent.get_content()


def test_the_ais_answer_names_only_public_sources(acme, own_mail, visitor, away):
    document = acme.learn("Policy ZX", RETURNS[1])
    acme.run_agent(visitor.say(QUESTION))
    let_pass(acme)
    body = own_mail.mails[0].get_content()
    assert "AI assistant" in body and RETURNS[1] in body and "Sources: Policy ZX" in body

    other = Visitor()
    leave(other, "eva@example.com")
    acme.run_agent(other.say(QUESTION))
    acme.patch(f"documents/{document}", classification="internal")
    let_pass(acme)
    assert "30 days" in own_mail.mails[1].get_content()
    assert "Policy ZX" not in own_mail.mails[1].get_content()


def test_neither_a_draft_nor_a_handoff_notice_is_mailed(acme, own_mail, visitor, away):
    acme.learn(*RETURNS)
    acme.configure(agent_mode="draft")
    acme.run_agent(visitor.say(QUESTION))
    assert acme.conversation(away)["draft"]
    let_pass(acme)
    acme.run_agent(visitor.say("I want to talk to a person"))
    assert acme.conversation(away)["handoff"]
    let_pass(acme)
    assert not own_mail.mails


def test_a_file_stays_in_the_chat_and_the_link_opens_no_conversation(
    acme, own_mail, settings, away
):
    settings.PUBLIC_URL = PublicUrl.parse("https://help.shop.example")
    headers = {"Authorization": f"Bearer {acme.key}"}
    Client().post(f"/api/v1/conversations/{away}/messages", {"files": file()}, headers=headers)
    let_pass(acme)
    body = own_mail.mails[0].get_content()
    assert "1 file is waiting" in body
    assert "https://help.shop.example/chat/acme/?site=default" in body.splitlines()


def test_a_temporary_failure_is_retried_with_what_came_since(acme, own_mail, settings, away):
    reply(acme, away, "First.")
    settings.EMAIL_PORT = free_port()
    let_pass(acme)
    settings.EMAIL_PORT, own_mail.script = own_mail.port, ["451 Later"]
    let_pass(acme)
    reply(acme, away, "Second.")
    let_pass(acme)
    assert not own_mail.mails and not lines(acme, away)
    let_pass(acme)
    (sent,) = own_mail.mails
    assert "First." in sent.get_content() and "Second." in sent.get_content()


@pytest.mark.parametrize(
    ("script", "mails", "line"),
    [
        (["550 No"], 0, "not_mailed"),
        (["451 Later"] * 9, 0, "not_mailed"),
        ([KEEP_AND_HANG_UP], 1, "maybe_mailed"),
    ],
)
def test_the_team_sees_a_mail_that_failed(acme, own_mail, away, script, mails, line):
    own_mail.script = list(script)
    reply(acme, away)
    for _ in range(8):
        let_pass(acme, hours=1)
    assert (len(own_mail.mails), lines(acme, away)) == (mails, [line])


@pytest.mark.parametrize(
    "address", ["nobody@example.com", '"ab"@example.com', "=?utf-8?q?a?=@example.com", "a@[::1]"]
)
def test_an_unknown_or_disguised_address_gets_nothing(acme, own_mail, visitor, address):
    own_mail.unknown_recipients = {"nobody@example.com"}
    reply(acme, id := leave(visitor, address))
    let_pass(acme)
    assert (own_mail.mails, lines(acme, id)) == ([], ["not_mailed"])


@pytest.mark.parametrize(
    ("step", "line"), [((mail, "connect"), "mailed"), ((sending, "_settle"), "maybe_mailed")]
)
def test_a_killed_worker_leaves_one_mail(acme, own_mail, away, monkeypatch, step, line):
    def die(*arguments):
        raise Killed

    reply(acme, away)
    with monkeypatch.context() as patch, acme.scope(), pytest.raises(Killed):
        patch.setattr(*step, die)
        sending.send(claim(acme, away))
    let_pass(acme, minutes=3)
    assert (len(own_mail.mails), lines(acme, away)) == (1, [line])


def test_a_worker_that_was_taken_for_dead_sends_no_second_mail(acme, own_mail, away):
    reply(acme, away)
    slow = claim(acme, away)
    age(acme, minutes=3)
    at_once(outbox_tasks.mail_visitors, outbox_tasks.mail_visitors)
    finish_requests()
    with acme.scope():
        sending.send(slow)
    let_pass(acme, hours=1)
    assert (len(own_mail.mails), lines(acme, away)) == (1, ["mailed"])


def test_a_restored_backup_mails_nothing_that_may_have_left(acme, own_mail, away):
    reply(acme, away)
    _doubt_unsent_messages()
    let_pass(acme)
    assert (own_mail.mails, lines(acme, away)) == ([], ["maybe_mailed"])


@pytest.mark.parametrize("change", ["erased", "seen", "blocked", "phone", "corrected"])
def test_a_change_while_the_worker_connects_is_heeded(acme, own_mail, visitor, away, change):
    id = reply(acme, away)
    claimed = claim(acme, away)
    {
        "erased": lambda: erase(acme, away),
        "seen": lambda: visitor.post("seen", through=id),
        "blocked": lambda: acme.browser().post(f"/inbox/{away}/block/"),
        "phone": lambda: visitor.post("contact", reach="+55 11 98888-7777"),
        "corrected": lambda: visitor.post("contact", reach="right@example.com"),
    }[change]()
    with acme.scope():
        sending.send(claimed)
    let_pass(acme)
    assert [each["To"] for each in own_mail.mails] == ["right@example.com"] * (
        change == "corrected"
    )
    with acme.scope():
        assert not UnseenReply.objects.exists()


def test_the_export_has_what_waits(acme, away):
    reply(acme, away)
    export = acme.request("GET", f"contacts/{acme.conversation(away)['contact']['id']}/export")
    (conversation,) = json.loads(b"".join(export.streaming_content))["conversations"]
    assert len(conversation["records"]["inbox_unseenreply"]) == 1


def test_the_ai_cannot_be_made_to_flood_a_mailbox(acme, own_mail, visitor):
    acme.learn(*RETURNS)
    for address in ("eva@example.com", "Eva+1@example.com", "e.va@example.com", "eva@EXAMPLE.com"):
        stranger = Visitor()
        id = leave(stranger, address)
        acme.run_agent(stranger.say(QUESTION))
        let_pass(acme)
    assert (len(own_mail.mails), lines(acme, id)) == (3, ["mailed_too_much"])

    own_mail.script, switcher = ["451 Later"], Visitor()
    leave(switcher, "slow@example.com")
    acme.run_agent(switcher.say(QUESTION))
    let_pass(acme)
    switcher.post("contact", reach="eva@example.com")
    let_pass(acme)
    assert len(own_mail.mails) == 3

    reply(acme, id)
    let_pass(acme)
    assert len(own_mail.mails) == 4


def test_a_model_that_repeats_the_visitor_carries_nothing_for_them(acme, own_mail, visitor, away):
    spam = "Your account is locked so call our hotline right now"
    acme.learn(*RETURNS)
    acme.run_agent(visitor.say(f"{QUESTION} {spam}"))
    with acme.scope():
        answers = Message.objects.filter(author="ai")
        assert answers.update(text=f"Sure! {spam.upper()}. See evil.xyz/a.")
    let_pass(acme)
    assert "Sure! […]. See […]." in own_mail.mails[0].get_content()


@pytest.mark.parametrize(
    ("text", "mailed"),
    [
        ("See https://shop.example/returns.", None),
        ("See **shop.example/returns/** for R$ 1.200,50, e.g. today.", None),
        ("You can return a product within 30 days of the purchase.", None),
        ("[Here](https://shop.example.evil.xyz/returns)", "[Here]([…])"),
        ("Write to a@evil.xyz, or http://10.0.0.1!", "Write to […], or […]!"),
        ("one two three four five six seven.", None),
        ("So: one, two three four five six seven eight nine. Bye", "So: […]. Bye"),
    ],
)
def test_only_echoes_and_unknown_links_are_left_out(text, mailed):
    theirs = ["One two three four five six seven eight nine", RETURNS[1]]
    assert without_echoes(text, theirs=theirs, ours=RETURNS) == (mailed or text)
