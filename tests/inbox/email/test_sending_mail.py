from html import escape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.api import DELIVERY, RETURNS
from tests.inbox.email.mails import SUPPORT, mail, plain_of, reply_to, report_on
from tests.inbox.email.test_reading_mail import PNG
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.web_pages import PAGE, QUESTION, learn_page
from tests.standins.smtp import KEEP_AND_HANG_UP


def test_a_reply_is_threaded_and_has_text_html_files_and_a_signature(acme, shop, smtp):
    acme.patch(f"channels/{shop.id}", name="Loja São Jorge", signature="{operator}\nTel. <b>1</b>")
    acme.admin.name = "Rui"
    acme.admin.save()
    first = mail(subject="Devolução", Message_ID=f"<{'x' * 150}@customer.example>")
    second = reply_to(first)
    conversation = shop.receive(first, second)
    file = SimpleUploadedFile("etiqueta nº 1.pdf", b"%PDF-1.4 label")
    form = {"text": "It is **free**: <i>see</i> [this](https://shop.example/a).", "files": file}
    acme.browser().post(f"/inbox/{conversation['id']}/send/", form)
    run_outbox()
    (sent,), (envelope,) = smtp.mails, smtp.envelopes
    assert (envelope.mail_from, envelope.rcpt_tos) == (SUPPORT, ["ana@customer.example"])
    assert (sent["From"], sent["Subject"]) == (f"Loja São Jorge <{SUPPORT}>", "Re: Devolução")
    assert sent["In-Reply-To"] == second["Message-ID"] and "Auto-Submitted" not in sent
    assert sent["References"].split() == [first["Message-ID"], second["Message-ID"]]
    assert first["Message-ID"].encode() in envelope.content and envelope.content.isascii()
    assert (
        plain_of(sent)
        == "It is free: <i>see</i> this (https://shop.example/a).\n\n-- \nRui\nTel. <b>1</b>\n"
    )
    html = sent.get_body(["html"]).get_content()
    assert "<strong>free</strong>" in html and "<i>" not in html and "<b>" not in html
    assert [(f.get_filename(), f.get_content()) for f in sent.iter_attachments()] == [
        ("etiqueta nº 1.pdf", b"%PDF-1.4 label")
    ]
    assert shop.last_reply(conversation)["delivery"] == "sent"


def test_a_quote_stands_above_the_reply(acme, shop, smtp):
    conversation = shop.receive(mail("Is <b> *free*?"))
    shop.reply(conversation, in_reply_to=acme.messages(conversation["id"], "customer")[0]["id"])
    assert plain_of(smtp.mails[0]).startswith("> Is <b> *free*?\n\n")
    assert "<blockquote>Is &lt;b&gt; *free*?<" in smtp.mails[0].get_body(["html"]).get_content()


def test_a_note_never_leaves(shop, smtp):
    shop.reply(shop.receive(mail()), private=True)
    assert smtp.mails == []


def test_the_ai_answers_a_burst_once_as_a_letter(acme, shop):
    acme.learn(*RETURNS)
    first = mail(
        "Bom dia,\n\nAtt,\nAna", "Qual o prazo para devolver um produto?", Cc="bia@x.example"
    )
    shop.receive(first)
    (answer,) = shop.answer(reply_to(first, "Obrigada desde já"))
    text = plain_of(answer)
    assert text.startswith("Olá, Ana!\n\n") and "30 dias" in text
    assert text.count("Trocas e devoluções") == 1 and "Atenciosamente," in text
    assert "Cc" not in answer


def test_a_logo_in_a_signature_is_no_reason_to_hand_off(acme, shop):
    acme.learn(*DELIVERY)
    sent = mail(None, "Entrega", html='<p>Queria saber o prazo de entrega</p><img src="cid:logo">')
    sent.add_related(PNG, "image", "png", cid="<logo>")
    (answer,) = shop.answer(sent)
    assert "5 dias úteis" in plain_of(answer) and shop.conversations[0]["owner"] == "ai"


def test_a_handoff_with_a_policy_is_one_mail(acme, shop):
    acme.learn(
        "Atraso na entrega", "Se o pedido atrasar ou não chegar no prazo, devolvemos o frete."
    )
    (notice,) = shop.answer(mail("Meu pedido não chegou até hoje", "Pedido atrasado"))
    assert "devolvemos o frete" in plain_of(notice) and "nossa equipe" in plain_of(notice)
    assert shop.conversations[0]["owner"] == "human"


def test_a_document_that_is_not_public_is_not_named(acme, shop):
    acme.configure(agent_classifications=["public", "internal"])
    acme.learn("Margens secretas", RETURNS[1], classification="internal")
    (answer,) = shop.answer(mail("Qual o prazo para devolver um produto?"))
    assert "30 dias" in plain_of(answer) and "secretas" not in plain_of(answer)


def test_copies_follow_the_first_mail_until_the_team_changes_them(acme, shop, smtp):
    conversation = shop.receive(mail(Cc=f"Bia <BIA@x.example>, {SUPPORT}"))
    for cc in None, ['"Lima, Caio" <caio@x.example>; dora@x.example'], None, []:
        shop.reply(conversation, cc=cc)
    assert [each.rcpt_tos[1:] for each in smtp.envelopes] == [
        ["bia@x.example"],
        *[["caio@x.example", "dora@x.example"]] * 2,
        [],
    ]
    assert smtp.mails[1]["Cc"] == "caio@x.example, dora@x.example"
    for id, cc in (
        (conversation["id"], "x@y.example\r\nBcc: z@y.example"),
        (acme.say("Hi"), "x@y.example"),
    ):
        refusal = acme.request("POST", f"conversations/{id}/messages", {"text": "Hi", "cc": [cc]})
        assert (refusal.status_code, refusal.json()["error"]["field"]) == (400, "cc")


def test_a_copy_that_fails_is_shown_and_the_reply_stands(acme, shop, smtp):
    smtp.unknown_recipients = {"typo@x.example"}
    conversation = shop.receive(mail())
    shop.reply(conversation, cc=["typo@x.example", "full@x.example"])
    shop.receive(report_on(smtp.mails[0], "full@x.example"))
    assert shop.last_reply(conversation)["delivery"] == "sent"
    page = acme.browser().get(f"/inbox/{conversation['id']}/").text
    assert "not delivered to <bdi>typo@x.example, full@x.example" in page


@pytest.mark.parametrize(
    "subject",
    [
        b"=?utf-8?q?Hi=0D=0ABcc:_eve@x.example?=",
        b"=?utf-8?b?PT91dGYtOD9xP0hpPTBEPTBBQmNjOl9ldmVAeC5leGFtcGxlPz0=?=",  # encoded twice
        "Hi\u2028Bcc: eve@x.example".encode(),
        b"x" * 3000,
    ],
)
def test_a_customers_words_never_become_a_header(shop, smtp, subject):
    shop.reply(
        shop.receive(b"From: ana@x.example\nSubject: %s\n\nHi" % subject), "A\n.\nBcc: b@x.example"
    )
    (envelope,) = smtp.envelopes
    assert envelope.rcpt_tos == ["ana@x.example"] and "Bcc" not in smtp.mails[0]
    assert plain_of(smtp.mails[0]) == "A\n.\nBcc: b@x.example\n"
    assert max(map(len, envelope.content.splitlines())) < 998


def test_an_international_address_gets_its_reply(shop, smtp):
    for address in "ana@ação.example", "joão@x.example":
        assert shop.reply(shop.receive(f"From: {address}\n\nOi".encode()))["delivery"] == "sent"
    assert [each.rcpt_tos for each in smtp.envelopes] == [
        ["ana@xn--ao-siap.example"],
        ["joão@x.example"],
    ]


def test_a_passing_refusal_is_tried_again_and_a_final_one_is_not(acme, shop, smtp):
    conversation = shop.receive(mail())
    smtp.script = ["451 4.7.1 Greylisted", None, "554 5.7.1 Spam"]
    assert shop.reply(conversation)["delivery"] == "pending"
    let_pass(acme, minutes=10)
    assert shop.last_reply(conversation)["delivery"] == "sent"
    assert shop.reply(conversation)["delivery"] == "failed"
    let_pass(acme, minutes=10)
    assert len(smtp.mails) == 1
    assert "5.7.1 Spam" in acme.browser().get(f"/inbox/{conversation['id']}/").text


def test_a_mail_that_may_have_left_is_not_sent_again(acme, shop, smtp):
    conversation = shop.receive(mail())
    smtp.script = [KEEP_AND_HANG_UP]
    assert shop.reply(conversation)["delivery"] == "unknown"
    let_pass(acme, hours=1)
    assert len(smtp.mails) == 1 and acme.conversation(conversation["id"])["waiting_since"]


def test_a_refused_login_breaks_the_channel_until_it_is_repaired(acme, shop, smtp):
    conversation = shop.receive(mail())
    smtp.password = "sénha nova"
    assert shop.reply(conversation)["delivery"] == "failed"
    assert shop.account["status"] == "broken" and "SMTP" in shop.account["error"]
    assert f"E-mail {SUPPORT} is broken" in acme.browser().get("/inbox/").text
    assert "refuses the login" in acme.browser().get("/admin/inbox/channelaccount/").text
    assert acme.patch(f"channels/{shop.id}", password="sénha nova")["status"] == "ok"
    assert shop.reply(conversation)["delivery"] == "sent"


def test_a_reply_is_filed_under_sent_and_stands_if_that_fails(polled, imap, smtp):
    with imap.client() as client:
        client.create_folder("Sent")
    conversation = polled.receive(mail())
    polled.reply(conversation)
    assert imap.contents("Sent") == [(smtp.envelopes[0].content, {b"\\Seen"})]
    imap.stop()
    assert polled.reply(conversation)["delivery"] == "sent"


def test_the_ais_letter_links_to_its_page(acme, shop):
    learn_page(acme)
    (sent,) = shop.answer(mail(QUESTION))
    assert plain_of(sent).count(PAGE) == 1
    assert f'href="{escape(PAGE)}"' in sent.get_body(["html"]).get_content()
