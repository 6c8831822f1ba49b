"""A made-up channel unlike WhatsApp, to show that one needs nothing but its adapter."""

import time
from datetime import timedelta

import pytest
from django import forms
from django.test import Client
from django.utils import timezone
from rest_framework import serializers

from agents.llm.prompt import instructions_for
from agents.replies.history import chat_of
from inbox.channels.adapter import CallFailed, ChannelAdapter, Polled, ReplyStyle
from inbox.channels.events import Inbound, RemoteFile, Update
from inbox.channels.forms import SettingsForm, secret_field
from inbox.channels.registry import ADAPTERS
from inbox.channels.serializers import AccountSerializer, SettingsSerializers
from inbox.models import ChannelAccount, Conversation, Delivery
from inbox.outbox.destinations import RetryPolicy
from inbox.outbox.outcomes import Problem
from tests.inbox.outbox.worker import let_pass, run_outbox

ADMIN = "/admin/inbox/channelaccount/"


class PostboxForm(SettingsForm):
    kind, id_field, secret_fields, option_fields = "post", "box", ("combination",), ("town",)
    introduction = add_label = next_step = "Rent a post box"
    last_heard = "Emptied at %(time)s"

    box = forms.CharField()
    town = forms.CharField()
    combination = secret_field("Combination", "")


class PostboxSerializer(serializers.Serializer):
    box, town, combination = (serializers.CharField(required=False) for _ in range(3))


class Post(ChannelAdapter, Polled):
    kind, label, icon = "post", "Snail mail", "mail"
    settings_form = PostboxForm
    settings_serializers = SettingsSerializers(
        PostboxSerializer, PostboxSerializer, AccountSerializer
    )
    retry_policy = RetryPolicy(give_up_after=timedelta(hours=1))
    reply_style = ReplyStyle.LETTER

    def __init__(self):
        self.letters, self.sent, self.opened_with, self.is_on_strike = [], [], None, False
        self.troubles = {}

    def poll_interval(self, credentials):
        return timedelta(minutes=1)

    def poll(self, credentials, cursor):
        self._work()
        self.opened_with = credentials.options | credentials.secrets
        return Update(account_id="", events=self.letters[cursor:]), len(self.letters)

    def parts(self, message):
        return [{"text": message.text}]

    def send(self, credentials, recipient, part, reference):
        self._work()
        self.sent.append((recipient, part["text"]))
        return reference

    def download(self, credentials, media_id):
        if problem := self.troubles.get(media_id):
            raise CallFailed(Delivery.FAILED, problem)
        return f"contents of {media_id}".encode()

    def _work(self):
        if self.is_on_strike:
            raise CallFailed(Delivery.PENDING, Problem.OUTAGE)

    def receive(self, text, **fields):
        sender = dict.fromkeys(["email", "reply_to"], "ana@example.com") | {"sender_ids": ["ana"]}
        stamp = {"external_id": f"letter{len(self.letters)}", "timestamp": int(time.time())}
        self.letters.append(Inbound(text=text, **sender, **stamp, **fields))


@pytest.fixture
def post(acme, monkeypatch):
    monkeypatch.setitem(ADAPTERS, "post", Post())
    acme.post("channels", kind="post", box="7", town="Sobral", combination="1234")
    return ADAPTERS["post"]


def poll_again(tenant):
    with tenant.scope():
        ChannelAccount.objects.update(poll_due_at=timezone.now())
    run_outbox()
    run_outbox()  # stores what the first run fetched
    return tenant.get("conversations")["results"][::-1]


def test_a_letter_brings_its_address_subject_and_files(acme, post):
    files = [RemoteFile("a", "receipt.txt"), RemoteFile("b", "label.txt")]
    post.receive("It came broken", subject="Order 7", files=files)
    (conversation,) = poll_again(acme)
    assert conversation["contact"]["email"] == "ana@example.com"
    (message,) = acme.messages(conversation["id"])
    assert [file["name"] for file in message["attachments"]] == ["receipt.txt", "label.txt"]
    assert (
        acme.request("GET", f"attachments/{message['attachments'][1]['id']}").getvalue()
        == b"contents of b"
    )
    exported = acme.request("GET", f"contacts/{conversation['contact']['id']}/export").getvalue()
    assert b'"subject": "Order 7"' in exported
    assert "Snail mail" in acme.browser().get(f"/inbox/{conversation['id']}/").text


def test_each_thread_is_a_conversation_of_the_same_contact(acme, post):
    for text, thread in ("one", "a"), ("two", "b" * 1000), ("three", "a"):
        post.receive(text, thread_id=thread)
    first, second = poll_again(acme)
    assert first["contact"] == second["contact"]
    assert [[m["text"] for m in acme.messages(each["id"])] for each in (first, second)] == [
        ["one", "three"],
        ["two"],
    ]


def test_polling_keeps_its_interval_and_its_place_through_an_outage(acme, post):
    post.receive("one")
    (conversation,) = poll_again(acme)
    post.receive("two")
    run_outbox()
    run_outbox()
    post.is_on_strike = True
    poll_again(acme)
    assert len(acme.messages(conversation["id"])) == 1
    post.is_on_strike = False
    poll_again(acme)
    assert [message["text"] for message in acme.messages(conversation["id"])] == ["one", "two"]


def test_replies_follow_the_channels_own_retry_policy_and_style(acme, post):
    post.receive("one")
    id = poll_again(acme)[0]["id"]
    with acme.scope():
        conversation = Conversation.objects.get(id=id)
        style = chat_of(conversation, conversation.asked_through).style
    assert "a greeting and a closing" in instructions_for(acme.organization, style)
    post.is_on_strike = True
    acme.post(f"conversations/{id}/messages", text="Dear Ana")
    let_pass(acme, minutes=30)
    post.is_on_strike = False
    let_pass(acme, minutes=1)
    assert post.sent == [("ana@example.com", "Dear Ana")]


def test_it_has_no_ability_that_it_did_not_declare(acme, post):
    post.receive("one")
    id = poll_again(acme)[0]["id"]
    refusal = acme.request("GET", f"conversations/{id}/templates").json()["error"]
    assert refusal["code"] == "no_templates"
    url = acme.get("channels")["results"][0]["webhook_url"]
    assert Client().post(url, "{}", "application/json").status_code == 404


def test_its_own_form_connects_and_changes_an_account(acme, post):
    admin, site = acme.browser(), acme.get("sites")["results"][0]["id"]
    acme.ok("DELETE", f"channels/{acme.get('channels')['results'][0]['id']}")
    assert "add/?kind=post" in admin.get(ADMIN).text
    form = {"box": "8", "town": "Crato", "combination": "open-sesame", "site": site}
    page = admin.post(f"{ADMIN}add/?kind=post", form, follow=True)
    assert 'value="Crato"' in page.text and "open-sesame" not in page.text
    admin.post(page.redirect_chain[-1][0], {"town": "Icó", "site": site})
    poll_again(acme)
    assert post.opened_with == {"town": "Icó", "combination": "open-sesame"}


def test_a_file_that_fails_costs_none_of_the_others(acme, post):
    post.troubles = {"huge": Problem.FILE, "late": Problem.OUTAGE}
    post.receive("Here", files=[RemoteFile(name, name) for name in ("huge", "late", "fine")])
    poll_again(acme)
    let_pass(acme, seconds=5)
    id = acme.get("conversations")["results"][0]["id"]
    for names, notes in (["fine"], 2), (["fine", "late"], 1):
        (message,) = acme.messages(id)
        assert [file["name"] for file in message["attachments"]] == names
        assert message["text"].count("[") == notes
        post.troubles = {}
        let_pass(acme, minutes=1)
