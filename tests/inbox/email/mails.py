"""Mail as customers' programs and mail servers write it, and a mailbox's settings."""

from email import policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from tests.standins.imap import PASSWORD
from tests.standins.imap import USERNAME as SUPPORT

ANA = "Ana Souza <ana@customer.example>"


def settings_for(smtp, imap=None, **changes):
    given = {"kind": "email", "address": SUPPORT, "username": SUPPORT, "password": PASSWORD}
    given |= {"smtp_host": "127.0.0.1", "smtp_port": smtp.port, "smtp_security": "none"}
    if imap:
        given |= {"imap_host": "127.0.0.1", "imap_port": imap.port, "imap_security": "none"}
    return given | changes


def mail(text="Hello", subject="A question", sender=ANA, html=None, **headers):
    """Headers are named as in `Reply_To`, and None leaves one out."""
    made = EmailMessage(policy.SMTP.clone(max_line_length=998))
    usual = {"From": sender, "To": SUPPORT, "Subject": subject, "Date": formatdate()}
    usual["Message-ID"] = make_msgid(domain="customer.example")
    for name, value in (usual | {n.replace("_", "-"): v for n, v in headers.items()}).items():
        if value is not None:
            made[name] = value
    if text is None:
        made.set_content(html, subtype="html")
    else:
        made.set_content(text)
        if html:
            made.add_alternative(html, subtype="html")
    return made


def reply_to(parent, text="And another thing", **fields):
    usual = {
        "subject": f"Re: {parent['Subject'].removeprefix('Re: ')}",
        "In_Reply_To": parent["Message-ID"],
        "References": f"{parent['References'] or ''} {parent['Message-ID']}".strip(),
    }
    return mail(text, **usual | fields)


def plain_of(sent):
    return sent.get_body(["plain"]).get_content().replace("\r\n", "\n")


def report_on(
    sent, recipient="ana@customer.example", action="failed", status="550 5.1.1 No such user"
):
    """A standard delivery report."""
    headers = bytes(sent).decode().replace("\r\n", "\n").partition("\n\n")[0]
    return f"""\
Return-Path: <>
From: Mail Delivery System <MAILER-DAEMON@mail.example>
To: {SUPPORT}
Subject: Delivery Status Notification
Message-ID: {make_msgid(domain="mail.example")}
Content-Type: multipart/report; report-type=delivery-status; boundary=cut

--cut
Content-Type: text/plain

This is about a message that you sent.
--cut
Content-Type: message/delivery-status

Reporting-MTA: dns; mail.example

Final-Recipient: rfc822; {recipient}
Action: {action}
Diagnostic-Code: smtp; {status}

--cut
Content-Type: text/rfc822-headers

{headers}

--cut--
""".replace("\n", "\r\n").encode()
