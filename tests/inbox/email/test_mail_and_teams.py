from tests.api import DELIVERY, RETURNS
from tests.inbox.email.mails import mail, plain_of, reply_to


def test_each_answer_in_the_queue_leaves_as_one_mail(acme, shop):
    acme.configure(agent_answers_while_waiting=True)
    acme.learn(*RETURNS)
    acme.learn(*DELIVERY)
    first = mail("Quero falar com um atendente", "Ajuda")
    shop.answer(first)
    (both,) = shop.answer(reply_to(first, "Qual o prazo para devolver um produto?"))
    assert "30 dias" in plain_of(both) and "fila" in plain_of(both)
    (alone,) = shop.answer(reply_to(first, "Qual o prazo de entrega para capitais?"))
    assert "5 dias úteis" in plain_of(alone)


def test_a_key_writes_first_for_a_team_that_still_exists(acme, shop):
    gone, kept = (acme.post("teams", name=name)["id"] for name in ("Gone", "Kept"))
    key = acme.with_key("operator", team_ids=[gone, kept])
    acme.ok("DELETE", f"teams/{gone}")
    theirs = acme.patch(f"conversations/{shop.receive(mail())['id']}", team_id=kept)
    to = {"contact_id": theirs["contact"]["id"], "channel_id": shop.id}
    assert key.post("conversations", **to, text="Olá")["team"]["id"] == kept
