import pytest

from tests.api import RETURNS
from tests.inbox.email.mails import SUPPORT, mail, reply_to, report_on

QUESTION = "Qual o prazo para devolver um produto?"


@pytest.fixture
def answering(acme, shop):
    acme.learn(*RETURNS)
    return shop


def test_automatic_mail_is_kept_and_never_answered(acme, answering):
    marks = [
        {"Auto_Submitted": "auto-replied"},
        {"Auto_Submitted": "Auto-Generated; type=receipt"},
        {"Precedence": "bulk"},
        {"List_Id": "<news.example>", "Reply_To": "editor@news.example"},
        {"List_Unsubscribe": "<https://news.example/leave>"},
        {"Return_Path": "<>"},
        {"X_Auto_Response_Suppress": "All"},
        {"X_Autoreply": "yes"},
        {"subject": "Resposta Automática: Pedido"},
        {"subject": "Out of Office"},
        {"subject": "[EXT] Ausência temporária: Pedido"},
        {"subject": "Lida: Pedido"},
        {"sender": "nao-responda@bank.example"},
        {"sender": "no-reply@mail.bank.example", "Reply_To": "help@bank.example"},
    ]
    for headers in marks:
        assert answering.answer(mail(QUESTION, **headers)) == [], headers
    assert [each["status"] for each in answering.conversations] == ["resolved"] * len(marks)
    assert acme.messages(answering.conversations[0]["id"])[0]["is_automatic"]


def test_mail_that_only_resembles_it_is_answered(answering):
    marks = [
        {"Auto_Submitted": "no"},
        {"subject": "Re: Resposta automática: Pedido"},
        {"subject": "Ausente na entrega"},
        {"X_Auto_Response_Suppress": "DR, RN"},
        {"sender": "Rui <postmaster@small.example>"},
        {"sender": "no-reply@forms.example", "Reply_To": "bia@x.example"},
        {"sender": "bruno.reply@customer.example"},
        {"Authentication_Results": "mx.example; spf=fail; dmarc=pass"},
    ]
    for headers in marks:
        assert len(answering.answer(mail(QUESTION, **headers))) == 1, headers


def test_what_may_be_a_person_goes_to_the_team_unanswered(answering):
    marks = [
        {"Auto_Submitted": "auto-generated", "Reply_To": "bia@x.example"},
        {"List_Id": "<support.shop.example>", "List_Post": f"<mailto:{SUPPORT}>"},
        {"List_Unsubscribe": "<https://shop.example/leave>", "Reply_To": "bia@x.example"},
        {"sender": SUPPORT},
        {"sender": "no-reply@site.shop.example"},
        {"subject": "Férias: posso adiar a entrega?"},
        {"subject": "Resposta automática diz que cancelaram"},
        {"subject": "Re: Pedido (Out of office)"},
        {"X_Spam_Flag": "YES"},
        {"Authentication_Results": "mx.example; dmarc=fail (p=none)"},
    ]
    for headers in marks:
        assert answering.answer(mail(QUESTION, **headers)) == [], headers
    states = [(each["status"], each["owner"]) for each in answering.conversations]
    assert states == [("open", "human")] * len(marks)


def test_a_vacation_reply_neither_reopens_nor_misleads_a_thread(acme, answering):
    (answer,) = answering.answer(mail(QUESTION))
    assert answer["Auto-Submitted"] == "auto-replied"
    acme.post(f"conversations/{answering.conversations[0]['id']}/resolve")
    away = reply_to(answer, "I am away. Ask for a human agent.", Auto_Submitted="auto-replied")
    assert answering.answer(away) == [] and answering.answer(answer) == []
    assert [each["status"] for each in answering.conversations] == ["resolved"]
    back = reply_to(answer, "Bom dia!")
    (welcome,) = answering.answer(back)
    assert (
        welcome["In-Reply-To"] == back["Message-ID"] and answering.conversations[0]["owner"] == "ai"
    )


@pytest.mark.parametrize(("keeps_the_thread", "most"), [(True, 5), (False, 10)])
def test_a_responder_with_no_mark_cannot_keep_a_loop_going(answering, smtp, keeps_the_thread, most):
    sent = answering.answer(mail(QUESTION))
    while sent and len(smtp.envelopes) < 20:
        sent = answering.answer(
            reply_to(sent[0], "Thanks") if keeps_the_thread else mail("Thanks", "Hi")
        )
    assert len(smtp.envelopes) == most
    assert answering.conversations[-1]["owner"] == "human"


def test_a_bounce_fails_the_answer_and_brings_a_person(acme, answering):
    (answer,) = answering.answer(mail(QUESTION))
    answering.receive(report_on(answer, action="delayed", status="451 Try later"))
    assert [each["owner"] for each in answering.conversations] == ["ai"]
    conversation = answering.receive(report_on(answer))
    assert len(answering.conversations) == 1 and conversation["owner"] == "human"
    assert "550 5.1.1 No such user" in conversation["handoff"]["summary"]
    assert acme.messages(conversation["id"], "ai")[0]["delivery"] == "failed"


def prose(text, subject="failure notice", **headers):
    return mail(text, subject, "MAILER-DAEMON@mail.example", **headers)


@pytest.mark.parametrize(
    ("bounce", "delivery"),
    [
        (lambda sent: prose(f"It did not arrive.\n\nMessage-ID: {sent['Message-ID']}"), "failed"),
        (lambda sent: prose("Não foi entregue.", In_Reply_To=sent["Message-ID"]), "failed"),
        (lambda sent: prose("Gone.", X_Failed_Recipients="ana@customer.example"), "failed"),
        (lambda sent: prose(f"Message-ID: {sent['Message-ID']}", "Warning: delayed"), "sent"),
        (lambda sent: prose("Gone.", X_Failed_Recipients="bia@customer.example"), "sent"),
        (lambda sent: prose("A WARNING ONLY", In_Reply_To=sent["Message-ID"]), "sent"),
        (lambda sent: report_on(mail("Your invoice")), "sent"),
        (lambda sent: reply_to(sent, "It still fails", sender="postmaster@x.example"), "sent"),
        (lambda sent: mail(report_on(sent).decode(), "Fwd: what is this?"), "sent"),
    ],
)
def test_a_bounce_in_prose_counts_only_if_it_is_a_failure_of_ours(shop, smtp, bounce, delivery):
    conversation = shop.receive(mail())
    shop.reply(conversation)
    shop.receive(bounce(smtp.mails[0]))
    assert shop.last_reply(conversation)["delivery"] == delivery


def test_a_late_bounce_does_not_fail_the_attempt_after_it(acme, shop, smtp):
    conversation = shop.receive(mail())
    reply = shop.reply(conversation)
    shop.receive(report_on(smtp.mails[0]))
    acme.post(f"conversations/{conversation['id']}/messages/{reply['id']}/retry")
    shop.receive(report_on(smtp.mails[0]))
    assert shop.last_reply(conversation)["delivery"] == "sent" and len(smtp.mails) == 2
