import io
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from agents import tasks
from agents.evaluation.cases import claim_queued_case
from agents.models import Case, Run
from agents.tasks import run_queued_cases
from tests.api import DELIVERY, RETURNS

CASES = "/admin/agents/case/"


def site_of(tenant):
    return tenant.get("sites")["results"][0]["id"]


def write_case(tenant, transcript, **expected):
    form = {"name": transcript[:20], "site": site_of(tenant), "transcript": transcript, **expected}
    return tenant.browser().post(f"{CASES}add/", form)


def evaluate(tenant):
    output = io.StringIO()
    try:
        call_command("evaluate_agent", tenant.organization.slug, stdout=output)
    except CommandError as error:
        return error.returncode, output.getvalue()
    return 0, output.getvalue()


def test_the_playground_answers_with_a_trace_and_makes_no_conversation(acme):
    acme.learn(*RETURNS)
    form = {
        "site": site_of(acme),
        "transcript": "oi\n> Olá!",
        "text": "quero trocar um produto <b>",
    }
    page = acme.browser().post("/admin/playground/", form)
    html = page.content.decode()
    assert [turn.author for turn in page.context["turns"]] == ["customer", "ai", "customer", "ai"]
    assert "30 dias" in html and 'class="trace"' in html and "produto <b>" not in html
    assert acme.get("conversations")["results"] == []


def test_the_playground_reaches_no_other_organizations_site(acme, rival):
    rival.learn(*RETURNS)
    form = {"site": site_of(rival), "text": "quero trocar um produto"}
    assert "30 dias" not in acme.browser().post("/admin/playground/", form).content.decode()


def test_a_real_run_becomes_a_case_that_notices_a_change(acme, rival):
    returns = acme.learn(*RETURNS)
    acme.ask("oi")
    id = acme.ask("quero trocar um produto")
    with acme.scope():
        run = Run.objects.latest("id")
    admin = acme.browser()
    run_page = admin.get(f"/admin/agents/run/{run.pk}/change/").content.decode()
    link = re.search(r'href="([^"]*case/add/\?run=\d+)"', run_page)[1]
    assert "trocar" not in rival.browser().get(link).content.decode()
    form = admin.get(link).context["adminform"].form.initial
    assert form["expects_document"] == returns
    assert re.fullmatch(r"oi\n> .+\nquero trocar um produto", form["transcript"])
    assert admin.post(link, form).status_code == 302
    with acme.scope():
        assert Case.objects.get().conversation_id == id

    assert evaluate(acme)[0] == 0
    acme.ok("DELETE", f"documents/{returns}")
    acme.learn(*RETURNS)
    status, output = evaluate(acme)
    assert status == 1 and "FAIL" in output and "newly failing" in output


@pytest.mark.parametrize(
    ("transcript", "expected", "passes"),
    [
        ("qual o prazo de entrega?", {"expects_text": "5 DIAS  úteis"}, True),
        ("qual o prazo de entrega?", {"expects_text": "2 horas"}, False),
        ("qual o prazo de entrega?", {"expects_handoff": True}, False),
        ("me passa pra uma pessoa", {"expects_handoff": True}, True),
        ("me passa pra uma pessoa", {"expects_text": "pessoa"}, False),
    ],
)
def test_the_admin_runs_written_cases(acme, transcript, expected, passes):
    acme.learn(*DELIVERY)
    write_case(acme, transcript, **expected)
    acme.browser().post(f"{CASES}run/")
    run_queued_cases(acme.organization.pk)
    (case,) = acme.browser().get(CASES).context["cl"].result_list
    assert (case.passed, bool(case.verdict)) == (passes, not passes)
    assert 'class="trace"' in acme.browser().get(f"{CASES}{case.pk}/change/").content.decode()


@pytest.mark.parametrize(
    ("transcript", "expected"), [("oi", {}), ("oi\n> Olá", {"expects_handoff": True})]
)
def test_a_case_that_could_not_be_judged_is_refused(acme, transcript, expected):
    assert write_case(acme, transcript, **expected).context["errors"]


def test_the_sweep_runs_cases_whose_hint_was_lost_or_whose_worker_died(acme, monkeypatch):
    monkeypatch.setattr(tasks, "enqueue", lambda task, id: run_queued_cases(id))

    def still_running_after_a_sweep():
        tasks.sweep_learning()
        return acme.browser().get(CASES).context["cl"].result_list[0].is_queued

    write_case(acme, "me passa pra uma pessoa", expects_handoff=True)
    acme.browser().post(f"{CASES}run/")
    assert not still_running_after_a_sweep()

    acme.browser().post(f"{CASES}run/")
    with acme.scope():
        assert claim_queued_case(acme.organization.pk)
        assert still_running_after_a_sweep()
        Case.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert not still_running_after_a_sweep()
