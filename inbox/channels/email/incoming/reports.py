"""Tells a mail server's report, in the standard form (RFC 3464) or in prose, from other mail."""

import re
from contextlib import suppress
from email.message import Message

from inbox.channels.email.incoming.automatic import has_no_return_path
from inbox.channels.email.incoming.content import Report
from inbox.channels.email.incoming.head import Head
from inbox.channels.email.own_ids import reference_in, reference_quoted_in
from tenants.lib.text import storable

DAEMON = re.compile(r"mail(?:er)?-?daemon\b", re.IGNORECASE)
# A person may write from postmaster@, so it takes such a subject too.
FAILURE_SUBJECT = re.compile(
    r"undeliver|deliver.{0,20}(?:fail|status|notif)|returned|failure"
    r"|n.o .{0,20}entreg|falha.{0,9}entrega",
    re.IGNORECASE,
)
ONLY_A_WARNING = re.compile(
    r"warning (?:message )?only|only a warning|not (?:need to|have to) resend|need not resend"
    r"|(?:been|is) delayed|will (?:be )?retr|apenas um aviso|n.o (?:precisa|. necess.rio) reenviar",
    re.IGNORECASE,
)
QUOTED_ID = re.compile(r"^\W{0,4}Message-ID:", re.IGNORECASE | re.MULTILINE)
OPENING_LENGTH = 1000
NO_FAILURE = re.compile(
    r"delay|warning|not yet|success|atras|adiad|ainda n.o|sucesso", re.IGNORECASE
)
REASON = re.compile(r"\b5\d\d[ -].{3,200}")
RECIPIENTS_KEPT = 50


def report_in(mail: Message, head: Head, text: str) -> Report | None:
    """`text` is all of it that can be read, with the mail that it returns."""
    parts = mail.get_payload() if mail.get_content_type() == "multipart/report" else []
    is_standard = any(
        isinstance(part, Message) and part.get_content_subtype().endswith("delivery-status")
        for part in parts
    )
    own_subject = head.subject.partition("Re:")[0]  # the rest is our mail's
    is_from_a_server = (
        is_standard
        or "X-Failed-Recipients" in head
        or bool(DAEMON.match(head.sender.address or head["From"]))
        or (
            head.sender.address.startswith("postmaster@")
            and bool(FAILURE_SUBJECT.search(own_subject))
        )
    )
    if not is_from_a_server and not has_no_return_path(head):
        return None
    delayed, failed = _recipients(mail)
    if not (is_from_a_server or delayed or failed):
        return None
    if is_standard:
        is_failure = bool(re.search(r"^Action:\s*fail", text, re.IGNORECASE | re.MULTILINE))
    else:
        is_a_warning = NO_FAILURE.search(own_subject) or ONLY_A_WARNING.search(
            text[:OPENING_LENGTH]
        )
        is_failure = not is_a_warning and not delayed
    reason = REASON.search(text)
    reference = reference_quoted_in(text) or reference_in("".join(head.references[-1:]))
    recipients = (failed or delayed)[:RECIPIENTS_KEPT]
    names_a_mail = bool(head.references or QUOTED_ID.search(text))
    return Report(
        is_failure,
        recipients,
        storable(reason[0]).strip() if reason else "",
        reference,
        names_a_mail,
    )


def _recipients(mail: Message) -> tuple[list[str], list[str]]:
    from flufl.bounce import all_failures  # here, since few mails need it

    with suppress(Exception):  # its detectors raise all manner of errors on odd mail
        delayed, failed = (
            sorted(storable(address.decode(errors="replace")).lower() for address in each)
            for each in all_failures(mail)
        )
        return delayed, failed
    return [], []
