"""A form is opened, someone else changes its row, and then the form is saved."""

import pytest
from django.utils import timezone
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from agents.models import Case
from inbox.models import Label, SavedReply
from tenants.models import Member, User
from tests.agents.learning.loop import a_gap, publish, work
from tests.api import DELIVERY, RETURNS
from tests.cast import run_background
from tests.forms import Form
from tests.inbox.outbox.worker import finish_requests
from tests.inbox.whatsapp.number import Number
from tests.retrieval.helpers import file
from tests.standins.whatsapp import WhatsAppStandIn
from tests.tenants.people import hire, make_superuser


@pytest.fixture
def browser(acme):
    acme.configure(language="en")
    return acme.browser()


def document_form(browser, id):
    return Form(browser, f"/admin/retrieval/document/{id}/change/")


def settings_form(acme, browser):
    return Form(browser, f"/admin/tenants/organization/{acme.organization.pk}/change/")


def audience(document):
    return document["classification"], document["site"], document["published"]


def test_a_document_keeps_the_audience_given_meanwhile(acme, browser):
    id = acme.learn(*RETURNS)
    form = document_form(browser, id)
    acme.patch(f"documents/{id}", classification="internal", site="default", published=False)
    assert form.send(title="Trocas").status_code == 302
    document = acme.get(f"documents/{id}")
    assert (document["title"], audience(document)) == ("Trocas", ("internal", "default", False))


def test_a_field_that_both_changed_is_reported_once_and_keeps_what_was_typed(acme, browser):
    id = acme.learn(*RETURNS)
    form = document_form(browser, id)
    acme.patch(f"documents/{id}", classification="restricted", published=False)
    refused = form.send(classification="internal", title="Trocas")
    assert "this was changed to “Restricted”" in refused.text
    assert acme.get(f"documents/{id}")["classification"] == "restricted"
    assert form.after(refused).send().status_code == 302
    document = acme.get(f"documents/{id}")
    assert (document["title"], audience(document)) == ("Trocas", ("internal", None, False))


def test_a_page_that_came_back_with_an_error_is_guarded_too(acme, browser):
    id = acme.learn(*RETURNS)
    form = document_form(browser, id)
    acme.patch(f"documents/{id}", classification="internal")
    again = form.after(form.send(title=""))
    acme.patch(f"documents/{id}", published=False)
    assert again.send(title="Trocas").status_code == 302
    assert audience(acme.get(f"documents/{id}")) == ("internal", None, False)


@pytest.mark.parametrize(
    "widening", [{"classification": "public"}, {"site": None}, {"published": True}]
)
def test_a_new_file_reaches_no_more_readers_than_the_page_said(acme, browser, widening):
    id = acme.learn(*RETURNS, classification="internal", site="default", published=False)
    form = document_form(browser, id)
    acme.patch(f"documents/{id}", **widening)
    refused = form.send(replacement=file("new.txt", "Segredo.")).text
    assert "this was changed to" in refused and "Choose the file again" in refused
    run_background()
    assert "Segredo" not in acme.get(f"documents/{id}")["text"]


def test_settings_of_every_kind_survive(acme, browser):
    acme.configure(agent_instructions="Um.\nDois.", opening_time="09:00", closing_time="18:00")
    form = settings_form(acme, browser)
    acme.configure(
        language="pt-br",
        agent_instructions="Três.",
        agent_classifications=[],
        opening_days=["sat"],
        opening_time="10:30",
        holidays=["2027-12-25", "2028-01-01"],
        chat_enabled=True,
        chat_origins=["https://a.example", "https://b.example"],
        rag_rerank=False,
        rag_min_score=0.55,
        rag_ef_search=80,
    )
    before = acme.get("settings")
    assert form.send(rag_top_k=7).status_code == 302
    assert acme.get("settings") == before | {"rag_top_k": 7}


def test_a_member_stays_deactivated_and_limited(acme, browser):
    bia = hire(acme, "bia", classifications=["public", "internal"])
    site = acme.post("sites", slug="north")["id"]
    first, second = (Form(browser, f"/admin/tenants/member/{bia.pk}/change/") for _ in range(2))
    second.send(is_active=[], every_site=[], chosen_sites=[site], classifications=["public"])
    assert first.send(role="admin").status_code == 302
    with acme.scope():
        bia = Member.objects.get(id=bia.pk)
    assert (bia.role, bia.is_active) == ("admin", False)
    assert (bia.site_ids, bia.classifications) == ([site], ["public"])


def test_ticking_one_box_does_not_bring_back_another(acme, browser):
    bia = hire(acme, "bia", classifications=["restricted"])
    first, second = (Form(browser, f"/admin/tenants/member/{bia.pk}/change/") for _ in range(2))
    second.send(classifications=["public"])
    assert "changed to “Public”" in first.send(classifications=["restricted", "internal"]).text


def test_a_webhook_stays_off(acme, browser):
    id = acme.post("webhooks", url="https://old.example/hook")["id"]
    form = Form(browser, f"/admin/inbox/webhook/{id}/change/")
    acme.patch(f"webhooks/{id}", is_active=False, sites=["default"], url="https://new.example/")
    before = acme.get(f"webhooks/{id}")
    assert form.send(events=["message.created"]).status_code == 302
    assert acme.get(f"webhooks/{id}") == before | {"events": ["message.created"]}


@pytest.mark.parametrize(
    ("model", "values", "ours", "theirs"),
    [
        (Label, {"name": "vip"}, {"colour": "red"}, {"name": "gold"}),
        (SavedReply, {"shortcut": "oi", "text": "Oi"}, {"shortcut": "ola"}, {"text": "A\nB"}),
        (
            Case,
            {"name": "a", "transcript": "Oi", "expects_text": "x"},
            {"name": "b"},
            {"expects_text": "", "expects_handoff": True},
        ),
    ],
)
def test_plain_pages_need_nothing_of_their_own(acme, browser, model, values, ours, theirs):
    with acme.scope():
        site = {"site": acme.organization.site_set.get()} if model is Case else {}
        row = model.objects.create(organization=acme.organization, **values, **site)
        form = Form(browser, f"/admin/{row._meta.label_lower.replace('.', '/')}/{row.pk}/change/")
        model.objects.update(**theirs)
        assert form.send(**ours).status_code == 302
        saved = model.objects.values(*ours, *theirs).get()
    assert {name: str(value).replace("\r", "") for name, value in saved.items()} == {
        name: str(value) for name, value in (ours | theirs).items()
    }


def test_a_channel_stays_on_the_site_given_meanwhile(acme, browser, settings):
    with WhatsAppStandIn() as meta:
        for name, value in meta.environment.items():
            setattr(settings, name, value)
        id = Number(acme, meta).id
        form = Form(browser, f"/admin/inbox/channelaccount/{id}/change/", "#channelaccount_form")
        acme.patch(f"channels/{id}", site=acme.post("sites", slug="north")["slug"])
        assert form.send().status_code == 302
        finish_requests()
    assert acme.get(f"channels/{id}")["site"] == "north"


def test_a_scheduled_task_stays_off(acme, request):
    daily, hourly = (IntervalSchedule.objects.create(every=1, period=p) for p in ("days", "hours"))
    request.addfinalizer(IntervalSchedule.objects.all().delete)
    task = PeriodicTask.objects.create(name="tidy", task="inbox.tasks.keep_time", interval=daily)
    page = f"/admin/django_celery_beat/periodictask/{task.pk}/change/"
    form = Form(make_superuser(acme), page)
    theirs = {"enabled": False, "interval": hourly.pk}
    theirs["start_time"] = timezone.now().replace(microsecond=0)
    PeriodicTask.objects.filter(id=task.pk).update(**theirs)
    assert form.send(description="Mine").status_code == 302
    assert PeriodicTask.objects.filter(description="Mine", **theirs).exists()


def test_a_profile_keeps_the_language_chosen_meanwhile(acme, browser):
    form = Form(browser, "/profile/", "form[action='/profile/']")
    browser.post("/language/", {"language": "pt-br"})
    assert form.send(name="Dora").status_code == 302
    assert User.objects.get(name="Dora").language == "pt-br"


def test_a_gaps_article_stays_internal_and_is_not_published_unawares(acme):
    acme.configure(language="en")
    browser, gap = a_gap(acme)
    publish(browser, gap)
    work(acme)
    (made,) = acme.get("documents")["results"]
    form = Form(browser, f"{gap}change/", ".gap-form")
    acme.patch(f"documents/{made['id']}", classification="internal", published=False)
    refused = form.send(text="Embrulhamos por R$ 6.")
    assert "unpublished meanwhile" in refused.text
    assert not acme.get(f"documents/{made['id']}")["published"]
    assert form.after(refused).send().status_code == 302
    run_background()
    document = acme.get(f"documents/{made['id']}")
    assert audience(document) == ("internal", None, True) and "R$ 6" in document["text"]


def test_a_correction_keeps_the_audience_given_meanwhile(acme, browser):
    id = acme.learn(*DELIVERY)
    answer = acme.messages(acme.ask("Qual o prazo de entrega?"), "ai")[-1]
    page = browser.post(f"/inbox/wrong-answers/{answer['id']}/mark/").url
    form = Form(browser, page, ".article-form")
    acme.patch(f"documents/{id}", classification="internal", site="default")
    assert form.send(text="Dois dias.").status_code == 302
    run_background()
    document = acme.get(f"documents/{id}")
    assert (document["text"], audience(document)) == ("Dois dias.", ("internal", "default", True))


@pytest.mark.parametrize("shown", [[], "", "[1]", "{", '{"classification": 3}'])
def test_a_form_with_no_sound_record_of_what_it_showed_breaks_nothing(acme, browser, shown):
    form = document_form(browser, acme.learn(*RETURNS))
    assert form.send(_shown=shown, title="Trocas").status_code == 302
