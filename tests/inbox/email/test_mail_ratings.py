from tests.inbox.email.mails import mail, plain_of, reply_to
from tests.inbox.email.test_reading_mail import PNG
from tests.inbox.outbox.worker import run_outbox


def test_the_line_above_the_quote_is_the_rating(acme, shop, smtp):
    acme.configure(ratings_on_channels=True)
    conversation = shop.receive(mail("Quando chega o meu pedido?", "Pedido"))
    shop.reply(conversation, "Amanhã")
    acme.post(f"conversations/{conversation['id']}/resolve")
    run_outbox()
    request = smtp.mails[-1]
    assert "Responda com uma nota de 1" in plain_of(request)
    assert request["Subject"] == "Re: Pedido"

    shop.receive(reply_to(request, "5", Auto_Submitted="auto-replied"))
    quote = "".join(f"> {line}\n" for line in plain_of(request).splitlines())
    text = f"4, muito rápido\n\nEm 3 de jan. de 2027, Acme <a@acme.example> escreveu:\n{quote}"
    answer = reply_to(request, text, html='<p>4, muito rápido</p><img src="cid:logo">')
    answer.get_body(["html"]).add_related(PNG, "image", "png", cid="<logo>")
    shown = shop.receive(answer, answer)
    run_outbox()
    assert (shown["id"], shown["status"]) == (conversation["id"], "resolved")
    assert (shown["rating"], shown["rating_comment"]) == (4, "muito rápido")
    (thanks,) = smtp.mails[2:]
    assert "Agradecemos a sua avaliação" in plain_of(thanks)
