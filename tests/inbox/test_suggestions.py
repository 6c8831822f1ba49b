import json

from agents.models import Run
from inbox.models import Conversation
from tests.api import DELIVERY
from tests.inbox.pages import press
from tests.standins.script import ANSWER, HttpError, reply
from tests.standins.shop import QUESTION

pytest_plugins = ["tests.standins.fixtures"]


def test_it_drafts_from_what_this_operator_may_see_and_warns(acme, admin):
    acme.learn(*DELIVERY, classification="internal")
    id = acme.ask("qual o prazo de entrega?")
    acme.post(f"conversations/{id}/messages", text="Um momento.")
    acme.say("me passa pra uma pessoa")
    before = acme.messages(id)

    suggested = press(admin, id, "suggest").text
    assert "5 dias úteis" in suggested and "data-not-public" in suggested
    refused = press(acme.browser("operator"), id, "suggest")
    assert refused.status_code == 409 and "no answer" in refused.text
    assert acme.messages(id) == before


def test_it_uses_only_the_conversations_site(acme):
    acme.post("sites", slug="outlet")
    document = acme.learn(*DELIVERY, site="outlet")
    here, there = (
        acme.say("qual o prazo de entrega?", site=site) for site in ("outlet", "default")
    )
    suggestion = acme.post(f"conversations/{here}/suggest")
    assert suggestion["is_public"] and suggestion["citations"][0]["document_id"] == document
    assert acme.request("POST", f"conversations/{there}/suggest").status_code == 409


def test_a_greeting_is_no_question(acme, admin):
    assert "has not asked anything" in press(admin, acme.say("oi"), "suggest").text


def test_a_generative_model_never_reads_notes_and_its_run_goes_with_the_conversation(
    stocked, model
):
    stocked.patch(f"documents/{stocked.returns}", classification="internal")
    stocked.patch(f"documents/{stocked.delivery}", classification="internal")
    id = stocked.say(QUESTION)
    stocked.post(f"conversations/{id}/messages", text="zebra note", private=True)
    model.script += [reply(sources=()), HttpError(500), HttpError(500)]

    suggestion = stocked.post(f"conversations/{id}/suggest")
    assert (suggestion["text"], suggestion["is_public"]) == (ANSWER, False)
    assert "zebra" not in json.dumps([request.body for request in model.requests])
    assert stocked.request("POST", f"conversations/{id}/suggest").status_code == 503
    with stocked.scope():
        assert Run.objects.count() == 2
        Conversation.objects.filter(id=id).delete()
        assert not Run.objects.exists()


def test_a_key_reads_the_trace_without_passages_that_it_may_not_see(acme):
    acme.configure(agent_classifications=["internal"])
    acme.learn(*DELIVERY, classification="internal")
    (answer,) = acme.messages(acme.ask("qual o prazo de entrega?"), "ai")
    whole, limited = (
        key.get(f"runs/{answer['run_id']}") for key in (acme, acme.with_key("operator"))
    )
    assert whole["outcome"] == "replied" and DELIVERY[1] in whole["steps"][0]["passages"][0]["text"]
    assert (limited["steps"][0]["passages"], limited["steps"][0]["hidden"]) == ([], 1)


def test_with_no_answer_the_nearest_passages_are_offered_after_a_handoff(acme, admin):
    document = acme.learn(*DELIVERY)
    acme.learn("Vagas", "O estacionamento é só da diretoria.", classification="internal")
    acme.patch("settings", rag_min_score=0.99)
    acme.ask("Posso retirar a compra na loja no sábado?")
    id = acme.ask("quero falar com uma pessoa")
    assert acme.conversation(id)["owner"] == "human"
    offered = press(acme.browser("operator"), id, "suggest").text
    assert f'data-inserts="{DELIVERY[1]}"' in offered and "diretoria" not in offered
    refused = acme.with_key("operator").request("POST", f"conversations/{id}/suggest").json()
    assert refused["error"]["code"] == "no_suggestion"
    assert [each["document_id"] for each in refused["nearest"]] == [document]


def test_an_operator_finds_and_reads_only_what_their_rights_and_the_site_allow(acme, rival):
    acme.post("sites", slug="outlet")
    own = acme.learn(*DELIVERY)
    others = [
        acme.learn("Entrega zxqhidden", "Entrega zxqhidden.", **audience)
        for audience in ({"classification": "internal"}, {"site": "outlet"}, {"published": False})
    ]
    others.append(rival.learn("Entrega zxqhidden", "Entrega zxqhidden."))
    operator, articles = acme.browser("operator"), f"/inbox/{acme.say('oi')}/articles/"
    for words in ("", "entrga", "entregas zxq"):
        found = operator.get(articles, {"words": words}).text
        assert f"{articles}{own}/" in found and "zxqhidden" not in found
    assert DELIVERY[1] in operator.get(f"{articles}{own}/").text
    assert {operator.get(f"{articles}{id}/").status_code for id in others} == {404}
    assert rival.browser().get(articles).status_code == 404
