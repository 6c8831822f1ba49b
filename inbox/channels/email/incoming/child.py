"""The process that parses one mail, so that a hostile or huge one costs only that process."""

import email
import email.policy
import sys
from pathlib import Path

from inbox.channels.email.body import read_body
from inbox.channels.email.incoming.content import Content
from inbox.channels.email.incoming.head import Head
from inbox.channels.email.incoming.mime import parts_of
from inbox.channels.email.incoming.reports import report_in
from tenants.lib import sandbox

# A report quotes our headers near the start of the mail that it returns.
SEARCHED_BYTES = 100_000


def main(path: str, parent: str, seconds: str, memory: str) -> None:
    with sandbox.restrained(int(parent), int(seconds), int(memory)):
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
    return Content(body.text, body.quoted, parts.html or "", parts.files, report)


if __name__ == "__main__":
    main(*sys.argv[1:])
