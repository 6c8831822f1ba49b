"""What becomes of one mail that a forwarder posts."""

import base64
import json

import pytest
from django.test import Client

from inbox.channels.email import limits
from inbox.models import Arrival, HeldFile, Mail
from tests.cast import at_once
from tests.inbox.email.mails import mail, reply_to
from tests.inbox.outbox.worker import run_outbox

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
HEAD = b"From: ana@customer.example\r\nSubject: Hi\r\nDate: Mon, 2 Mar 2009 10:00:00 -0300\r\n"


def files_of(tenant, message):
    return {
        file["name"]: tenant.request("GET", f"attachments/{file['id']}").getvalue()
        for file in message["attachments"]
    }


def test_a_mail_is_a_conversation_with_its_subject_sender_and_folded_rest(acme, shop):
    text = "Chegou quebrada.\n\nEm 3 de jan. de 2026, Loja <a@b.example> escreveu:\n> Enviado!\n"
    conversation = shop.receive(
        mail(text, "Panela de pressão", "João Lima <JOAO@Customer.example>")
    )
    assert (conversation["channel"], conversation["subject"]) == ("email", "Panela de pressão")
    contact = conversation["contact"]
    assert (contact["name"], contact["email"]) == ("João Lima", "joao@customer.example")
    (message,) = acme.messages(conversation["id"])
    assert message["text"] == "Chegou quebrada." and message["quoted"].endswith("> Enviado!")
    assert [c["id"] for c in acme.get("conversations?q=pressao")["results"]] == [conversation["id"]]
    other = acme.say("Hi")
    assert acme.conversation(other)["subject"] is None and acme.messages(other)[0]["quoted"] == ""


def test_a_mail_is_stored_once_however_often_and_by_whatever_path_it_comes(shop):
    raw = bytes(mail("Once"))
    at_once(*[lambda: shop.post(raw)] * 3)
    shop.receive(b"Received: by another.example\n" + raw.replace(b"\r\n", b"\n"))
    assert shop.threads == [["Once"]]


@pytest.mark.parametrize("message_id", ["<same@customer.example>", None])
def test_two_mails_with_one_message_id_or_none_are_two_threads(shop, message_id):
    shop.receive(*(mail(text, Message_ID=message_id) for text in ("One", "Two", "One")))
    assert shop.threads[:2] == [["One"], ["Two"]]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "Preço: “€ 5”"),
        ("ks_c_5601-1987", "cp949", "안녕하세요"),
        ("utf-16", "utf-16", "Devolução"),
        ("cp850", "cp850", "Devolução"),
        ("utf-7", "utf-7", "Devolução"),
        ("us-ascii", "utf-8", "Quero a devolução, não a troca"),
        ("no-such-charset", "cp1252", "Quero a devolução, não a troca"),
        ("base64", "utf-8", "Quero a devolução, não a troca"),
    ],
)
def test_text_is_read_in_the_charset_that_it_declares(shop, label, codec, text):
    part = f"Content-Type: text/plain; charset={label}\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    assert shop.message(HEAD + part.encode() + base64.b64encode(text.encode(codec)))["text"] == text


def test_headers_may_be_encoded_words_or_raw_in_any_common_charset(shop):
    for subject in (
        "Devolução".encode(),
        "Devolução".encode("cp1252"),
        b"=?latin1?q?Devolu=E7=E3o?=",
    ):
        name = b"=?utf-8?q?Lima=2C_Jo=C3=A3o?="
        conversation = shop.receive(
            b"From: %s <j@x.example>\nSubject: %s\n\nOi\0" % (name, subject)
        )
        assert (conversation["subject"], conversation["contact"]["name"]) == (
            "Devolução",
            "Lima, João",
        )


def test_sloppy_names_and_charsets_are_read_as_mail_programs_read_them(shop):
    head = "From: Ana @ Loja <ana@x.example>\nSubject: Já =?iso-8859-1?q?=93pago=94?=\n".encode()
    html = '<meta charset="windows-1251">Привет'.encode("cp1251")
    file = 'Content-Type: application/pdf; name="devolução.pdf"\n\n%PDF'.encode("cp1252")
    parts = b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n"
    message = shop.message(head + parts + html + b"\n--b\n" + file + b"\n--b--\n")
    (conversation,) = shop.conversations
    assert (conversation["contact"]["email"], conversation["subject"]) == (
        "ana@x.example",
        "Já “pago”",
    )
    assert (message["text"], message["attachments"][0]["name"]) == ("Привет", "devolução.pdf")


def test_flowed_text_is_joined_and_a_text_cut_by_pictures_is_whole(shop):
    flowed = b"Content-Type: text/plain; format=flowed; delsp=yes\r\n\r\n"
    flowed += b"Where is my or \r\nder?\r\n-- \r\nAna"
    assert shop.message(HEAD + flowed)["text"] == "Where is my order?"
    cut = mail("Before the picture.")
    cut.add_attachment(PNG, "image", "png", disposition="inline")
    cut.add_attachment("<p>And after it.</p>", subtype="html", disposition="inline")
    message = shop.message(cut)
    assert message["text"].split() == ["Before", "the", "picture.", "And", "after", "it."]
    assert [file["name"] for file in message["attachments"]] == ["image.png"]


def test_many_files_and_an_attached_mail_are_kept(acme, shop):
    sent, forwarded = mail("See these"), mail("The first", "Older", Auto_Submitted="auto-replied")
    expected = {f"orçamento {n}.txt": b"%d" % n for n in range(7)}
    for name, content in expected.items():
        sent.add_attachment(content, "text", "plain", filename=name)
    sent.add_attachment(forwarded, filename="older.eml")
    message = shop.message(sent)
    assert files_of(acme, message) == expected | {"older.eml": bytes(forwarded)}
    assert (
        message["text"] == "See these\n\n--- Older ---\nThe first" and not message["is_automatic"]
    )
    with acme.scope():
        assert not HeldFile.objects.exists()


def test_html_is_shown_in_a_frame_without_scripts_or_remote_pictures(acme, rival, shop):
    html = '<b>Look</b><script>steal()</script><img src="https://t.example/p"><img src="cid:pic">'
    sent = mail(None, html=html)
    sent.add_related(PNG, "image", "png", cid="<pic>")
    message = shop.message(sent)
    url = f"/inbox/{message['conversation_id']}/original/{message['id']}/"
    assert url in acme.browser().get(f"/inbox/{message['conversation_id']}/").text
    page = acme.browser().get(url)
    assert (
        "<b>Look</b>" in page.text
        and f'src="/inbox/attachments/{message["attachments"][0]["id"]}/"' in page.text
    )
    assert "steal" not in page.text and "t.example" not in page.text
    policy = page["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "sandbox" in policy and "allow-scripts" not in policy
    assert rival.browser().get(url).status_code == 404


def test_a_file_past_the_limit_is_named_and_a_person_is_called(acme, shop, monkeypatch):
    monkeypatch.setattr("inbox.channels.email.incoming.reading.MAX_ATTACHED_BYTES", 100)
    sent = mail("Here they are")
    sent.add_attachment(b"x" * 101, "video", "mp4", filename="film.mp4")
    sent.add_attachment(b"small", "text", "plain", filename="note.txt")
    message = shop.message(sent)
    assert message["text"].startswith("Here they are\n[") and "film.mp4" in message["text"]
    assert files_of(acme, message) == {"note.txt": b"small"}
    assert shop.conversations[0]["owner"] == "human"


def test_a_mail_that_cannot_be_read_is_a_notice_with_the_original(acme, shop):
    nested = b"".join(
        b"Content-Type: multipart/mixed; boundary=b%dx\r\n\r\n--b%dx\r\n" % (n, n)
        for n in range(1200)
    )
    message = shop.message(HEAD + nested)
    assert message["text"] == "[This e-mail could not be read.]"
    assert files_of(acme, message) == {"original.eml": HEAD + nested}
    assert shop.conversations[0]["owner"] == "human"
    assert shop.message(mail("The next"))["text"] == "The next"


def test_a_very_long_text_is_folded_and_not_cut(shop):
    message = shop.message(mail("A long line of words.\n" * 1000 + "The end?"))
    assert len(message["text"]) <= 16_000 and message["quoted"].endswith("The end?")


def test_a_mail_with_no_sender_or_nothing_new_goes_to_a_person(shop):
    first = mail()
    assert shop.receive(mail(sender=None))["owner"] == "human"
    assert shop.receive(reply_to(first, "> Hello"))["owner"] == "human"


def test_what_is_no_mail_or_too_large_or_for_a_gone_mailbox_is_refused(
    acme, smtp, shop, monkeypatch
):
    assert [shop.post(body).status_code for body in (b"", b'{"from": "ana"}')] == [400, 400]
    assert Client().post(shop.url + "x", bytes(mail()), "message/rfc822").status_code == 404
    assert shop.post(HEAD + b"\r\n" + b"x" * limits.MAX_MAIL_BYTES).status_code == 413
    type(shop)(acme, smtp, address="sales@shop.example")
    acme.ok("DELETE", f"channels/{shop.id}")
    assert shop.post(mail()).status_code == 404
    run_outbox()
    assert shop.conversations == []


def test_export_and_erasure_reach_all_of_a_mail(acme, shop):
    contact = shop.receive(mail("New\n\n-- \nAna, Rua Um", html="<i>New</i>", Cc="bia@x.example"))[
        "contact"
    ]
    waiting = mail("Not stored yet")
    waiting.add_attachment(b"held", "text", "plain", filename="held.txt")
    shop.post(waiting)
    exported = json.loads(acme.request("GET", f"contacts/{contact['id']}/export").getvalue())
    (conversation,) = exported["conversations"]
    assert (
        conversation["cc"] == ["bia@x.example"]
        and "Rua Um" in conversation["messages"][0]["quoted"]
    )
    assert "<i>New</i>" in conversation["records"]["inbox_mail"][0]["html"]
    assert exported["not_yet_stored"][0]["text"] == "Not stored yet"
    acme.ok("DELETE", f"contacts/{contact['id']}")
    with acme.scope():
        assert not any(model.objects.exists() for model in (Mail, Arrival, HeldFile))
