from datetime import UTC, datetime, timedelta

from django.utils import timezone

from audit.models import Event
from config.admin.dashboard.figures import Figures
from inbox.models import Conversation, Dispatch
from inbox.privacy.retention import sweep
from inbox.reports.periods import period_named
from retrieval.models import Document
from tenants.access import find_member
from tenants.postgres.functions import across_tenants
from tests.api import RETURNS
from tests.cast import run_background
from tests.inbox.imports.results import contacts, conversations, texts
from tests.inbox.pages import PNG, label
from tests.standins.chatwoot import ACTIVITY, EMAIL, OUTGOING, days_ago
from tests.tenants.test_routes import everything_of


def test_a_conversation_comes_with_all_that_belongs_to_it(acme, admin, chatwoot, run):
    ours, left = (
        chatwoot.agent("Ad", acme.admin.email.upper()),
        chatwoot.agent("Bia", "b@x.example"),
    )
    chatwoot.labels.append({"id": 1, "title": "vip", "color": "#1F93FF"})
    attributes = {"plan": "gold", "orders": 3, "address": {"city": "Recife"}, "none": None}
    ana = chatwoot.contact("Ana", email="Ana@x.example", custom_attributes=attributes)
    theirs = chatwoot.conversation(
        ana,
        "Chegou\x00 quebrado",
        channel=EMAIL,
        status="pending",
        priority="urgent",
        assignee=ours,
        labels=["vip", "troca"],
        additional_attributes={"mail_subject": "Pedido 7"},
    )
    chatwoot.message(theirs, None, attachments=[chatwoot.file("fotó 1.png", PNG)])
    chatwoot.message(theirs, "Conferir", OUTGOING, by=ours, private=True)
    chatwoot.message(theirs, "Vamos trocar", OUTGOING, by=left)
    chatwoot.message(theirs, "Assigned to Ad", ACTIVITY)
    place = {"file_type": "location", "coordinates_lat": -8.05, "coordinates_long": -34.9}
    chatwoot.message(theirs, None, attachments=[place])
    assert "messages: 6 added" in run()

    (conversation,) = conversations(acme)
    shown = [conversation[name] for name in ("channel", "status", "owner", "priority", "subject")]
    assert shown == ["imported", "open", "human", "urgent", "Pedido 7"]
    assert conversation["assignee"]["id"] == find_member(acme.admin).pk
    assert sorted(conversation["labels"]) == ["troca", "vip"]
    assert {each["colour"] for each in acme.get("labels")["results"]} == {"grey", "blue"}
    flat = {"plan": "gold", "orders": 3, "address.city": "Recife"}
    assert conversation["contact"]["attributes"] == flat
    messages = acme.messages(conversation["id"])
    assert [(each["author"], each["private"], each["text"]) for each in messages] == [
        ("customer", False, "Chegou quebrado"),
        ("customer", False, ""),
        ("operator", True, "Conferir"),
        ("operator", False, "Vamos trocar"),
        ("system", True, "Assigned to Ad"),
        ("customer", False, "-8.05, -34.9"),
    ]
    sent = [datetime.fromisoformat(each["sent_at"]).timestamp() for each in messages]
    assert sent == [each["created_at"] for each in chatwoot.messages[theirs["id"]]]
    (file,) = messages[1]["attachments"]
    assert file["name"] == "fotó 1.png"
    assert b"".join(acme.request("GET", f"attachments/{file['id']}").streaming_content) == PNG
    page = admin.get(f"/inbox/{conversation['id']}/").text
    assert all(words in page for words in ("Bia", "Recife", "Assigned to Ad", "would reach nobody"))
    with acme.scope():
        assert Event.objects.get(action="import.finished").data["messages"] == {
            "added": 6,
            "unchanged": 0,
        }


def test_one_customer_keeps_several_unresolved_conversations(acme, chatwoot, run):
    ana, later = chatwoot.contact("Ana"), datetime.now(UTC) + timedelta(days=2)
    stranger = chatwoot.agent("Bia", "bia@x.example")
    chatwoot.conversation(ana, "a", status="open", assignee=stranger)
    chatwoot.conversation(ana, "b", status="snoozed", snoozed_until=later.isoformat())
    chatwoot.conversation(ana, "c", status="snoozed", snoozed_until="2020-01-01T00:00:00.000Z")
    chatwoot.conversation(ana)
    assert "agent's e-mail: bia@x.example" in run()
    imported = conversations(acme)
    assert [each["status"] for each in imported] == ["open", "snoozed", "open", "resolved"]
    assert datetime.fromisoformat(imported[1]["snoozed_until"]) == later
    assert len(contacts(acme)) == 1


def test_history_is_never_answered_sent_or_counted(acme, admin, chatwoot, run, receiver):
    acme.learn(*RETURNS)
    chatwoot.conversation(chatwoot.contact("Ana"), "posso trocar?", status="open", age=0.01)
    run()
    (id,) = (each["id"] for each in conversations(acme))
    for step in ("hand-back", "resolve", "reopen", "take-over", "hand-back"):
        acme.post(f"conversations/{id}/{step}")
        acme.run_agent(id)
    refused = acme.request("POST", f"conversations/{id}/messages", {"text": "Pode"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (409, "imported")
    acme.post(f"conversations/{id}/messages", text="Ligar", private=True)
    assert [each["text"] for each in acme.messages(id) if not each["private"]] == ["posso trocar?"]
    assert "First steps" in admin.get("/admin/").text
    assert across_tenants("recent_intake", timezone.now() - timedelta(minutes=5)) == []
    with acme.scope():
        assert not Dispatch.objects.exists()
        assert Conversation.objects.get().reply_due_at is None
        assert Figures(find_member(acme.admin), period_named(None)).conversations()["started"] == 0


def test_a_dry_run_counts_and_warns_and_retention_then_waits(acme, chatwoot, run):
    ana = chatwoot.contact("Ana", phone_number="+5511912345678")
    old = chatwoot.conversation(ana, "oi", "olá", age=400, labels=["vip"])
    chatwoot.message(old, "", attachments=[chatwoot.file("a.png", PNG)])
    chatwoot.conversation(ana, "oi", age=3)
    chatwoot.article(*RETURNS)
    chatwoot.canned_responses.append({"id": 1, "short_code": "oi", "content": "Olá"})
    before = everything_of(acme)
    rehearsed = run("--dry-run")
    assert everything_of(acme) == before and chatwoot.storage.requests == []
    assert rehearsed.splitlines()[1:] == run().splitlines()
    day = f"{timezone.now() + timedelta(days=365):%Y-%m-%d}"
    assert "1 imported conversation(s) are older" in rehearsed and day in rehearsed
    with acme.scope():
        assert sweep(acme.organization).archived == 0
        Conversation.objects.update(restored_at=timezone.now() - timedelta(days=366))
        assert sweep(acme.organization).archived == 1


def test_a_second_run_brings_only_the_news_and_undoes_nothing(acme, chatwoot, run):
    ana = chatwoot.contact("Ana")
    quiet, lively = (chatwoot.conversation(ana, "a", "b", status="open") for _ in range(2))
    run()
    label(acme, "ours")
    for each in conversations(acme):
        acme.patch(f"conversations/{each['id']}", priority="high", add_labels=["ours"])
    acme.post(f"conversations/{conversations(acme)[0]['id']}/resolve")
    chatwoot.message(lively, "c", created_at=days_ago(1))
    lively |= {"status": "resolved", "labels": ["theirs"]}
    chatwoot.requests.clear()
    # The same server, by another name and as a browser shows it.
    output = run(url=chatwoot.url.replace("127.0.0.1", "localhost") + "/app/accounts/7/dashboard")
    assert "conversations: 0 added, 1 updated, 1 unchanged" in output
    assert not any(f"/{quiet['id']}/messages" in each.path for each in chatwoot.requests)
    first, second = conversations(acme)
    assert [first["status"], second["status"], second["priority"]] == ["resolved"] * 2 + ["high"]
    assert (texts(acme, second), second["labels"]) == (["a", "b", "c"], ["ours", "theirs"])
    assert len(contacts(acme)) == 1


def test_an_erased_person_does_not_come_back(acme, chatwoot, run):
    ana = chatwoot.contact("Zqana", email="zqana@x.example", custom_attributes={"a": "zqana"})
    chatwoot.conversation(ana, "sou zqana")
    chatwoot.contact("Zqana Jr", phone_number="+5511912345678")
    run()
    for contact in contacts(acme):
        acme.ok("DELETE", f"contacts/{contact['id']}")
    chatwoot.conversation(ana, "zqana de novo")
    output = run()
    assert "Skipped contacts, because they were erased" in output
    assert "conversations: 0 added, 0 updated, 0 unchanged, 2 skipped" in output
    assert "zqana" not in str(everything_of(acme)).lower()


def test_only_published_articles_become_answers(acme, chatwoot, run):
    published = chatwoot.article(*RETURNS)
    draft = chatwoot.article("Frete", "O frete será grátis em todo o país.", "draft", "other")
    chatwoot.article("Vazio", None)
    assert "articles: 2 added, 0 updated, 0 unchanged, 1 skipped" in run()
    run_background()

    def public():
        with acme.scope():
            quotable = Document.objects.quotable_on(acme.organization.site_set.get().pk)
            return {document.title for document in quotable}

    assert public() == {published["title"]}
    draft["status"], published["status"] = "published", "archived"
    assert "articles: 0 added, 2 updated" in run()
    assert public() == {"Frete"}


def test_saved_replies_keep_their_blanks_and_ours_stay(acme, chatwoot, run):
    replies = {"bom dia!": "Oi, {{ contact.first_name }}!", "eu": "Sou {{agent.name}}", "x": ""}
    chatwoot.canned_responses += [{"short_code": a, "content": b} for a, b in replies.items()]
    chatwoot.canned_responses.append({"short_code": "caixa", "content": "{{inbox.name}}"})
    assert "out of these saved replies: caixa\n" in run()
    chatwoot.canned_responses[0]["content"] = "Outro"
    assert "has another text here: bom dia!" in run()
    ours = {each["shortcut"]: each["text"] for each in acme.get("saved-replies")["results"]}
    assert ours.pop("caixa") == "{{inbox.name}}"
    assert ours == {"bom-dia": "Oi, {first_name}!", "eu": "Sou {{agent.name}}"}


def test_a_site_takes_the_conversations_and_the_articles(acme, chatwoot, run):
    acme.post("sites", slug="north")
    chatwoot.conversation(chatwoot.contact("Ana"), "oi")
    chatwoot.article(*RETURNS)
    run("--site", "north")
    assert conversations(acme)[0]["site"] == acme.get("documents")["results"][0]["site"] == "north"
