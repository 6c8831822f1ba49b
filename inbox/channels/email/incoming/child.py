"""The process that parses one mail, so that a hostile or huge one costs only that process."""

import email
import email.policy
import sys
from email.message import EmailMessage, Message
from pathlib import Path
from typing import cast

from inbox.channels.email.body import read_body
from inbox.channels.email.incoming.content import Content
from inbox.channels.email.incoming.head import Head, decoded
from inbox.channels.email.incoming.mime import parts_of
from inbox.channels.email.incoming.reports import report_in
from tenants.lib import sandbox

# A report quotes our headers near the start of the mail that it returns.
SEARCHED_BYTES = 100_000
FORWARDS_READ = 3


def main(path: str, parent: str, seconds: str, memory: str) -> None:
    # At low priority on a busy machine, a customer's mail would run out of time and go unread.
    with sandbox.restrained(int(parent), int(seconds), int(memory), gives_way=False):
        try:
            content = _read(Path(path).read_bytes())
        except MemoryError:
            raise
        except Exception as error:  # whose message may quote the mail, and so is not logged
            sys.exit(type(error).__name__)
        content.dump(sys.stdout)


def _read(raw: bytes) -> Content:
    head = Head(raw)
    mail = email.message_from_bytes(raw.lstrip(), policy=email.policy.default)
    parts = parts_of(mail)
    body = read_body(
        plain=parts.plain, html=parts.html, subject=head.subject, sender_name=head.sender.name
    )
    returned = (file.data[:SEARCHED_BYTES].decode("latin-1") for file in parts.files)
    report = report_in(mail, head, "\n".join([parts.plain or body.text + body.quoted, *returned]))
    # "Forward as attachment" puts the question there.
    forwarded = [] if report else [_words_of(each) for each in _attached_mails(mail)]
    text = "\n\n".join(filter(None, [body.text, *forwarded]))
    return Content(text, body.quoted, parts.html or "", parts.files, report)


def _attached_mails(mail: EmailMessage) -> list[Message]:
    parts = mail.iter_parts() if mail.get_content_maintype() == "multipart" else [mail]
    attached = [part for part in parts if part.get_content_type() == "message/rfc822"]
    return [cast(Message, part.get_payload(0)) for part in attached[:FORWARDS_READ]]


def _words_of(mail: Message) -> str:
    parts, subject = parts_of(mail), decoded(str(mail["Subject"] or ""))
    body = read_body(plain=parts.plain, html=parts.html, subject=subject, sender_name="")
    return f"--- {subject} ---\n{body.text}" if "From" in mail and body.text else ""


if __name__ == "__main__":
    main(*sys.argv[1:])
