"""Builds a reply's mail, threaded under the customer's last one."""

import mimetypes
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, quote

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from inbox.attachments import UNKNOWN_TYPE
from inbox.channels.email.incoming.head import topic_of
from inbox.channels.email.mailbox import Mailbox
from inbox.channels.email.outgoing.letters import is_unattended, letter_of
from inbox.channels.email.own_ids import REFERENCE_HEADER, is_begun_by_us, message_id_for
from inbox.models import Attachment, Mail, Message
from inbox.notices import customer_language

# Headers that are set raw go out as they are. Otherwise Python would decode what looks like an
# encoded word in a user's text, which may hide a line break, and would mangle a long Message-ID.
POLICY = policy.SMTP.clone(refold_source="none", cte_type="7bit")
FOLD = "\n "


def compose(mailbox: Mailbox, message: Message, recipient: str, reference: str) -> bytes:
    parent = _last_mail_before(message)
    message_id = message_id_for(reference, mailbox.address.rpartition("@")[2])
    name = mailbox.option("name") or message.conversation.organization.name
    headers = {
        "From": f"{_display_name(name)}{FOLD}<{mailbox.address}>",
        "To": recipient.encode().decode("ascii", "surrogateescape"),
        "Cc": f",{FOLD}".join(message.cc),
        "Subject": _as_header(_subject(message, parent)),
        "Date": format_datetime(timezone.now()),
        "Message-ID": message_id,
        REFERENCE_HEADER: message_id,
        "In-Reply-To": parent.internet_id if parent else "",
        "References": FOLD.join(f"{parent.references} {parent.internet_id}".split())
        if parent
        else "",
    }
    if is_unattended(message):
        headers |= {"Auto-Submitted": "auto-replied", "X-Auto-Response-Suppress": "OOF, AutoReply"}
    mail = EmailMessage(POLICY)
    for header, value in headers.items():
        if value:
            mail.set_raw(header, value)
    letter = letter_of(message, mailbox.option("signature"))
    mail.set_content(letter.plain)
    mail.add_alternative(letter.html, subtype="html")
    for attachment in message.attachments.all():
        _attach(mail, attachment)
    return mail.as_bytes()


def deliverable(address: str) -> str:
    """Every server takes a domain in its ASCII form."""
    local, _at, domain = address.rpartition("@")
    return f"{local}@{domain.encode('idna').decode()}"


def _last_mail_before(message: Message) -> Mail | None:
    mails = message.conversation.mails.filter(message_id__lt=message.pk).defer("html")
    return mails.order_by("-message__is_history", "id").last()  # a person's, if there is one


def _subject(message: Message, parent: Mail | None) -> str:
    conversation = message.conversation
    if parent is None and is_begun_by_us(conversation.thread_id):
        return conversation.subject
    with translation.override(customer_language(conversation)):
        topic = topic_of((parent and parent.subject) or conversation.subject) or _("Your message")
    return f"Re: {topic}"


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and "=?" not in text


def _as_header(text: str) -> str:
    text = " ".join(text.split())
    return Header(text, "ascii" if _is_plain(text) else "utf-8", header_name="Subject").encode()


def _display_name(name: str) -> str:
    name = " ".join(name.split())
    return f'"{quote(name)}"' if _is_plain(name) else _as_header(name)


def _attach(mail: EmailMessage, attachment: Attachment) -> None:
    kind = attachment.content_type
    if kind == UNKNOWN_TYPE:
        kind = mimetypes.guess_type(attachment.name)[0] or kind
    if kind.startswith(("message/", "multipart/")):  # which may not be encoded
        kind = UNKNOWN_TYPE
    maintype, subtype = kind.split("/")
    with attachment.file.open("rb") as file:
        name = attachment.name.replace("=?", "=_")
        mail.add_attachment(file.read(), maintype, subtype, filename=name)
