"""A customer who writes again after their conversation was resolved."""

from datetime import timedelta

import pytest
from django.utils import timezone

from inbox.models import Notification
from tests.api import RETURNS
from tests.inbox.pages import member_behind, press, set_fields

QUESTION = "Em quantos dias posso trocar um produto?"


@pytest.fixture
def operator(acme):
    return acme.browser("operator")


def served(acme, operator, reply="Já resolvi para você."):
    id = acme.ask("quero falar com uma pessoa")
    press(operator, id, "take-over")
    if reply:
        assert press(operator, id, "send", text=reply).status_code == 204
    acme.post(f"conversations/{id}/resolve")
    return id


def told(acme, id):
    return [each["text"] for each in acme.messages(id) if each["author"] in ("ai", "system")]


def test_they_return_to_the_person_with_no_second_notice(acme, operator):
    acme.learn(*RETURNS)
    id = served(acme, operator)
    notices = acme.messages(id)
    assert acme.ask(QUESTION) == id
    found = acme.conversation(id)
    assert (found["status"], found["owner"]) == ("open", "human")
    assert found["assignee"]["id"] == member_behind(acme, operator).pk
    new = acme.messages(id)[len(notices) :]
    assert [each["author"] for each in new if not each["private"]] == ["customer"]
    assert f'id="row-{id}"' in operator.get("/inbox/updates/?view=mine").text


@pytest.mark.parametrize("why", ["too late", "turned off", "nobody replied"])
def test_otherwise_the_ai_answers(acme, operator, why):
    acme.learn(*RETURNS)
    acme.configure(inbox_return_minutes=0 if why == "turned off" else 60)
    id = served(acme, operator, reply="" if why == "nobody replied" else "Feito.")
    if why == "too late":
        set_fields(acme, id, resolved_at=timezone.now() - timedelta(minutes=61))
    assert acme.ask(QUESTION) == id
    assert "30 dias" in acme.messages(id, "ai")[-1]["text"]


def test_the_team_gets_them_if_that_person_is_away(acme, operator):
    id = served(acme, operator)
    acme.patch(f"members/{member_behind(acme, operator).pk}", availability="away")
    with acme.scope():
        Notification.objects.all().delete()
    acme.ask("ainda não chegou")
    with acme.scope():
        assert Notification.objects.filter(member__user=acme.admin, occasion="handed_off").exists()
    found = acme.conversation(id)
    assert (found["status"], found["owner"], found["assignee"]) == ("open", "human", None)
    assert f'id="row-{id}"' in acme.browser().get("/inbox/updates/").text


def test_a_bare_thanks_is_stored_and_reopens_nothing(acme, operator):
    id = served(acme, operator)
    thanks = ["obrigada!", "Muito obrigado 🙏", "valeu, deu certo", "Thanks a lot!", "ok, obg"]
    thanks += ["Obrigada pela atenção, bom dia!", "thank you so much for your help"]
    before = told(acme, id)
    for text in thanks:
        assert acme.ask(text) == id
        assert acme.conversation(id)["status"] == "resolved", text
    assert [each["text"] for each in acme.messages(id, "customer")][1:] == thanks
    assert told(acme, id) == before


def test_a_thanks_with_more_in_it_reopens(acme, operator):
    id = served(acme, operator)
    for text in [
        "obrigada, mas não funcionou",
        "obrigado! e o frete?",
        "thanks for nothing",
        "valeu, preciso da nota fiscal",
        "oi",
        "Obrigada, o tênis ficou bem apertado",
        "Obrigado pelo retorno vou ficar com a azul",
        "Obrigada. Tamanho G",
        "Thanks, Friday is fine for the pickup",
        "obrigada 🙄",
    ]:
        acme.ask(text)
        assert acme.conversation(id)["status"] == "open", text
        acme.post(f"conversations/{id}/resolve")
