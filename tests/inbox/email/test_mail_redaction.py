from tests.dump import tables_holding
from tests.inbox.email.mails import mail, reply_to
from tests.inbox.outbox.worker import run_outbox

SECRET = "My password for the shop is zxqsecret, please keep it safe."


def test_a_card_is_masked_before_the_mail_is_even_queued(shop):
    html = "<p>Card <b>4111</b> 1111 1111 1111</p>"
    shop.post(mail("Card 4111 1111 1111 1111", "Card 5555555555554444", html=html))
    assert tables_holding("1111 1111 1111") | tables_holding("555555555555") == set()
    run_outbox()
    assert shop.threads == [["Card •••• •••• •••• 1111"]]


def test_a_removed_mail_leaves_the_replies_that_quote_it(acme, shop):
    first = mail(SECRET, "About zxqsecret", html=f"<p>{SECRET}</p>")
    conversation = shop.receive(first)
    shop.reply(conversation)
    shop.receive(reply_to(first, f"Any news?\n\nOn Monday, Ana wrote:\n> {SECRET}"))
    id = conversation["id"]
    acme.ok("DELETE", f"conversations/{id}/messages/{acme.messages(id)[0]['id']}")
    assert shop.threads == [["", "Any news?"]] and tables_holding("zxqsecret") == set()
    assert shop.reply(conversation, "Yes")["delivery"] == "sent"


def test_removing_a_short_mail_leaves_the_persons_other_threads_whole(acme, shop):
    id = shop.receive(mail("ok", "Pedido"))["id"]
    forwarded = "Veja\n\nOn Monday, Carrier wrote:\n> O pedido 99 foi extraviado\n> ok"
    other = shop.receive(mail(forwarded, "Outro Pedido"))["id"]
    before = acme.conversation(other)["subject"], acme.messages(other)
    acme.ok("DELETE", f"conversations/{id}/messages/{acme.messages(id)[0]['id']}")
    assert (acme.conversation(other)["subject"], acme.messages(other)) == before


def test_a_thanks_under_a_new_subject_reopens(acme, shop):
    first = mail("Onde está?", "Pedido 7")
    acme.post(f"conversations/{shop.receive(first)['id']}/resolve")
    assert shop.receive(reply_to(first, "Obrigada"))["status"] == "resolved"
    assert shop.receive(reply_to(first, "Obrigada", subject="Quero cancelar"))["status"] == "open"
