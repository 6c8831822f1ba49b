"""Paging, limits and faults."""

import pytest
from django.core.management import CommandError

from inbox.imports.chatwoot import history, messages
from inbox.imports.chatwoot.client import Chatwoot
from tests.inbox.imports.results import contacts, conversations, texts
from tests.inbox.pages import PNG
from tests.standins.chatwoot import days_ago
from tests.standins.script import DROP, NOT_JSON, HttpError


def test_every_page_is_read_and_so_is_old_history_that_was_added_late(acme, chatwoot, run):
    people = [chatwoot.contact("Ana", identifier=f"c{number}") for number in range(31)]
    long = chatwoot.conversation(people[0], *map(str, range(45)))
    chatwoot.message(long, "from the phone", created_at=days_ago(50))
    run()
    assert len(contacts(acme)) == 31
    assert texts(acme, conversations(acme)[0]) == ["from the phone", *map(str, range(45))]


def test_a_range_that_is_too_long_is_split(chatwoot):
    long = chatwoot.conversation(chatwoot.contact("Ana"), *["new"] * 20)
    for number in range(1500):
        chatwoot.message(long, "old", created_at=days_ago(50) - number)
    assert len(history.messages_of(Chatwoot(chatwoot.url, 7, chatwoot.key), long["id"])) == 1520


@pytest.mark.parametrize(
    ("change", "can_count"), [("writes", True), ("writes", False), ("is deleted", True)]
)
def test_no_conversation_slips_between_pages_that_shift(acme, chatwoot, run, change, can_count):
    ana = chatwoot.contact("Ana")
    everything = [chatwoot.conversation(ana, age=number + 1) for number in range(27)]
    chatwoot.can_sort, chatwoot.can_count = False, can_count

    def shift():
        if change == "writes":
            chatwoot.message(everything[-1], "oi", created_at=days_ago(0))
        else:
            del chatwoot.conversations[everything[0]["id"]]

    chatwoot.faults["conversations"] = [None, None, shift]
    run()
    assert len(conversations(acme)) == 27


def test_a_server_may_refuse_an_order_and_a_page_past_the_last(acme, chatwoot, run):
    chatwoot.conversation(chatwoot.contact("Ana"), "oi")
    chatwoot.contact("Bia", identifier="c2")
    chatwoot.faults["conversations"] = [None, HttpError(400)]
    chatwoot.faults["contacts"] = [HttpError(422), None, HttpError(404)]
    assert "Skipped" not in run()
    assert (len(conversations(acme)), len(contacts(acme))) == (1, 2)


def test_a_token_that_is_refused_halfway_through_a_list_fails_the_run(chatwoot, run):
    for number in range(16):
        chatwoot.contact("Ana", identifier=f"c{number}")
    chatwoot.faults["contacts"] = [None, HttpError(401)] * 2
    with pytest.raises(CommandError, match="could not be listed"):
        run()


def test_it_waits_as_told_and_tries_again(acme, chatwoot, run, waits):
    chatwoot.conversation(chatwoot.contact("Ana"), "oi")
    chatwoot.faults["conversations/1/messages"] = [
        *(HttpError(429, 17), HttpError(429), HttpError(502), DROP)
    ]
    assert "Waiting 17 s" in run()
    assert waits == [17, 2, 0.5, 1]
    assert texts(acme, conversations(acme)[0]) == ["oi"]


def test_what_fails_stops_nothing_and_comes_with_the_next_run(acme, admin, chatwoot, run):
    ana, lost = chatwoot.contact("Ana"), chatwoot.file("lost.png", None)
    chatwoot.conversation(ana, "a")
    with_files = chatwoot.conversation(ana)
    odd = [{"data_url": "http://[::"}, {"data_url": None}]
    chatwoot.message(with_files, "b", attachments=[lost, chatwoot.file("a.png", PNG), *odd])
    chatwoot.message(with_files, None)
    chatwoot.faults["conversations/1/messages"] = [HttpError(500)] * 6
    chatwoot.lacks = {"portals", "labels", "canned_responses", "agents"}
    output = run()
    assert "Skipped conversations, because reading failed (HTTP 500): 1" in output
    assert "attachments: 1 added, 0 updated, 0 unchanged, 3 skipped" in output
    assert "Skipped articles, which this Chatwoot does not offer" in output
    assert "Skipped messages, because there is no text and no file" in output
    id = conversations(acme)[0]["id"]
    assert "lost.png" in admin.get(f"/inbox/{id}/").text

    chatwoot.storage.files = dict.fromkeys(chatwoot.storage.files, PNG)
    run()
    (message,) = acme.messages(id)
    assert [each["name"] for each in message["attachments"]] == ["a.png", "lost.png"]
    assert len(conversations(acme)) == 2


def test_records_with_little_or_nonsense_in_them_are_read(acme, chatwoot, run):
    odd = chatwoot.contact(None, email="no address", phone_number=12, custom_attributes=[1])
    conversation = chatwoot.conversation(odd, status="new", priority=3, labels=None)
    chatwoot.message(conversation, "x" * 16_001, "incoming", created_at=1e18, attachments="no")
    run()
    (message,) = acme.messages(conversations(acme)[0]["id"])
    assert (message["author"], len(message["text"]), message["quoted"]) == ("customer", 16_000, "x")


def test_a_run_that_dies_inside_a_conversation_is_continued(acme, chatwoot, run, monkeypatch):
    chatwoot.conversation(chatwoot.contact("Ana"), *"abcde")
    store, steps = messages.store, iter([True])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def store_and_die(*arguments):
            store(*arguments)
            if not next(steps, False):
                raise KeyboardInterrupt

        patch.setattr(messages, "MESSAGES_PER_BATCH", 2)
        patch.setattr(messages, "store", store_and_die)
        run()
    assert "messages: 3 added, 0 updated, 2 unchanged" in run()
    assert [texts(acme, each) for each in conversations(acme)] == [list("abcde")]


def test_it_stops_when_chatwoot_goes_away_or_a_page_is_missing(acme, chatwoot, run):
    chatwoot.conversation(chatwoot.contact("Ana"), "a")
    chatwoot.faults["agents"] = [lambda: chatwoot.script.extend([DROP] * 9)]
    with pytest.raises(CommandError, match="running it again continues"):
        run()
    chatwoot.faults["contacts"] = [NOT_JSON]
    with pytest.raises(CommandError, match="could not be listed"):
        run()
    assert len(conversations(acme)) == 1


def test_the_token_passes_a_proxy_that_drops_underscores(chatwoot, run):
    chatwoot.token_header = "api-access-token"
    chatwoot.conversation(chatwoot.contact("Ana"), "a")
    assert "conversations: 1 added" in run()


def test_a_public_chatwoot_cannot_send_us_to_a_private_address(chatwoot, run, monkeypatch):
    monkeypatch.setattr(Chatwoot, "_is_private", False)
    conversation = chatwoot.conversation(chatwoot.contact("Ana"))
    chatwoot.message(conversation, "a", attachments=[chatwoot.file("a.png", PNG)])
    assert "it is at a private address" in run()
    assert chatwoot.storage.requests == []


def test_each_mistake_is_named(chatwoot, run, monkeypatch):
    def error_of(*arguments, **options):
        with pytest.raises(CommandError) as raised:
            run(*arguments, **options)
        assert chatwoot.key not in str(raised.value)
        return str(raised.value)

    assert "no Chatwoot account 8" in error_of(account=8)
    assert "Give --url as" in error_of(url="chatwoot.example")
    assert "Give --site one of: default" in error_of("--site", "north")
    chatwoot.script.append(NOT_JSON)
    assert "its answer is not JSON" in error_of()
    monkeypatch.setenv("CHATWOOT_TOKEN", "wrong")
    assert "refused the token" in error_of()
    monkeypatch.delenv("CHATWOOT_TOKEN")
    assert "Set CHATWOOT_TOKEN" in error_of()
