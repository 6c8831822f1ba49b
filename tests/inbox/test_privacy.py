import base64
import contextlib
import json
import threading
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from agents.models import Case, Run
from audit.models import AIInteraction, Event
from inbox.models import Contact, Conversation
from inbox.tasks import sweep_retention
from tests.api import DELIVERY, eventually
from tests.cast import at_once
from tests.inbox.pages import PNG, press, set_fields
from tests.inbox.test_attachments import file, send_files

IS_WAITED_FOR = "SELECT 1 FROM pg_locks WHERE NOT granted"


def contact_of(tenant, id):
    return tenant.conversation(id)["contact"]["id"]


def exported(api, contact):
    return json.loads(api.request("GET", f"contacts/{contact}/export").getvalue())


def test_a_person_is_found_however_their_phone_or_email_is_written(acme, rival, admin):
    people = {
        "mobile": {"phone": "+55 88 98888-7777", "email": "Ana@Example.com"},
        "without the 9": {"phone": "558888887777"},
        "another city": {"phone": "(11) 98888-7777"},
        "nothing": {},
    }
    ids = {name: acme.say("oi", {"external_id": name, **fields}) for name, fields in people.items()}
    rival.say("oi", {"external_id": "theirs", **people["mobile"]})
    set_fields(acme, ids["mobile"], archived_at=timezone.now())

    def found(query):
        return {each["external_id"] for each in acme.get(f"contacts?{query}")["results"]}

    for phone in ("%2B5588988887777", "+55 88 98888-7777", "(88) 8888-7777", "088 98888 7777"):
        assert found(f"phone={phone}") == {"mobile", "without the 9"}, phone
    for phone in ("%2B55 (011) 98888-7777", "0 15 11 98888-7777", "0055 11 98888 7777"):
        assert found(f"phone={phone}") == {"another city"}, phone
    assert found("phone=98888-7777") == {"mobile", "without the 9", "another city"}
    assert found("email=ana@example.COM") == {"mobile"}
    assert found("phone=") == found("email=") == found("phone=77") == set()
    page = admin.get("/admin/inbox/contact/", {"q": "88 98888-7777"}).text
    assert "558888887777" in page and "(11)" not in page


def test_an_export_has_all_of_one_person_and_nobody_else(acme, admin):
    acme.learn(*DELIVERY)
    id = acme.ask("qual o prazo de entrega?", {"external_id": "ana", "name": "Ana Conceição"})
    send_files(acme, file("foto.png"))
    press(admin, id, "send", text="cliente antiga", private="true")
    acme.ask("segredo da Bia", "bia")
    contact = contact_of(acme, id)
    set_fields(acme, id, archived_at=timezone.now())
    acme.say("voltei")

    person = exported(acme, contact)
    old, new = person["conversations"]
    assert person["contact"]["name"] == "Ana Conceição" and new["messages"][0]["text"] == "voltei"
    question, answer, picture, note = old["messages"]
    assert (answer["sources"], note["private"]) == ([DELIVERY[0]], True)
    assert base64.b64decode(picture["attachments"][0]["content_base64"]) == PNG
    assert "prazo" in old["records"]["ai_interactions"][0]["query"] and "prazo" in question["text"]
    assert "segredo" not in json.dumps(person)
    from_admin = admin.post(f"/admin/inbox/contact/{contact}/export/")
    assert json.loads(from_admin.getvalue())["conversations"] == person["conversations"]
    with acme.scope():
        assert Event.objects.filter(action="contact.exported", target_id=contact).count() == 2


def test_erasing_in_the_admin_needs_a_confirmation_and_spares_others(acme, admin):
    message = send_files(acme, file("foto.png")).json()
    id, other = message["conversation_id"], acme.say("oi", "bia")
    folder = settings.MEDIA_ROOT / "attachments" / str(acme.organization.pk) / str(id)
    contact = contact_of(acme, id)
    admin.post(f"/admin/inbox/contact/{contact}/erase/")
    assert acme.conversation(id) and folder.exists()

    admin.post(f"/admin/inbox/contact/{contact}/erase/", {"confirmed": "on"})
    assert [each["id"] for each in acme.get("conversations")["results"]] == [other]
    assert not folder.exists()
    assert acme.request("DELETE", f"contacts/{contact}").status_code == 404
    assert contact_of(acme, acme.say("voltei")) != contact


def test_a_legal_hold_refuses_the_whole_erasure(acme):
    acme.post("sites", slug="outlet")
    held, free = acme.say("oi"), acme.say("oi", site="outlet")
    contact = contact_of(acme, held)
    acme.post(f"conversations/{held}/legal-hold")
    refusal = acme.request("DELETE", f"contacts/{contact}")
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (409, "legal_hold")
    assert acme.conversation(free)
    acme.ok("DELETE", f"conversations/{held}/legal-hold")
    acme.ok("DELETE", f"contacts/{contact}")
    with acme.scope():
        assert not Contact.objects.exists()


def test_an_admin_of_one_site_reaches_only_that_part_of_a_person(acme):
    acme.post("sites", slug="outlet")
    main, outlet = acme.say("oi"), acme.say("oi", site="outlet")
    contact, stranger = contact_of(acme, main), contact_of(acme, acme.say("oi", "bia"))
    limited = acme.with_key("admin", sites=["outlet"])
    assert [each["id"] for each in exported(limited, contact)["conversations"]] == [outlet]
    assert limited.request("GET", f"contacts/{stranger}/export").status_code == 404
    assert limited.ok("DELETE", f"contacts/{contact}")["on_other_sites"]
    assert [each["id"] for each in exported(acme, contact)["conversations"]] == [main]


@pytest.mark.parametrize("came_back", [False, True])
def test_an_admin_restores_a_conversation_for_a_whole_new_period(acme, admin, came_back):
    id = acme.say("oi", sent_at=str(timezone.now() - timedelta(days=400)))
    sweep_retention()
    newer = came_back and acme.say("voltei")
    assert "to be deleted after" in admin.get("/admin/inbox/conversation/").text
    admin.post("/admin/inbox/conversation/", {"action": "restore_chosen", "_selected_action": id})
    sweep_retention()
    assert acme.conversation(id)["status"] == ("resolved" if came_back else "open")
    assert acme.say("e agora?") == (newer or id)


def test_erasure_outlasts_a_worker_that_locks_the_other_way(acme):
    id = acme.ask("oi")
    contact, has_the_run = contact_of(acme, id), threading.Event()

    def worker():
        with acme.scope(), transaction.atomic(), connection.cursor() as cursor:
            list(Run.objects.select_for_update())
            has_the_run.set()
            eventually(lambda: cursor.execute(IS_WAITED_FOR) and cursor.fetchone())
            with contextlib.suppress(OperationalError), transaction.atomic():  # either may give way
                list(Conversation.objects.select_for_update())

    def erase():
        has_the_run.wait()
        return acme.request("DELETE", f"contacts/{contact}").status_code

    assert at_once(worker, erase) == [None, 204]


def test_a_test_case_is_not_saved_from_a_conversation_erased_meanwhile(acme, admin):
    id = acme.ask("oi")
    url = f"/admin/agents/case/add/?run={acme.messages(id, 'ai')[0]['run_id']}"
    site = acme.get("sites")["results"][0]["id"]
    form = {"name": "oi", "site": site, "transcript": "oi", "expects_handoff": "on"}
    assert admin.post(url, form).url == "/admin/agents/case/"
    acme.ok("DELETE", f"contacts/{contact_of(acme, id)}")
    assert admin.post(url, form).url == url
    with acme.scope():
        assert not Case.objects.exists()


def test_erasure_reaches_trials_that_were_given_their_words(acme, admin):
    words, site = "o abajur da Zuleica veio quebrado", acme.get("sites")["results"][0]["id"]
    id = acme.say(words)
    acme.say("12345678900")
    pasted = f"Como responder a uma cliente irritada que escreveu isto ontem: {words}"
    for text in words, pasted, "Zuleica 123.456.789-00", "qual o prazo de entrega?":
        admin.post("/admin/playground/", {"site": site, "text": text})
    assert acme.ok("DELETE", f"contacts/{contact_of(acme, id)}") is None
    with acme.scope():
        left = str([*Run.objects.values(), *AIInteraction.objects.values()])
    assert "prazo de entrega" in left and "Zuleica" not in left
