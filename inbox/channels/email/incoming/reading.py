"""Makes an event of a mail's bytes. One that cannot be read becomes a notice for the team."""

import hashlib
import json
from dataclasses import asdict, replace
from tempfile import NamedTemporaryFile, TemporaryFile

from django.utils.translation import gettext as _

from inbox.attachments import MAX_ATTACHED_BYTES, MAX_ATTACHED_MEGABYTES, MAX_NAME_LENGTH
from inbox.channels.email import limits
from inbox.channels.email.incoming.automatic import Origin, origin_of
from inbox.channels.email.incoming.content import Content, File
from inbox.channels.email.incoming.details import Details
from inbox.channels.email.incoming.head import Head
from inbox.channels.email.incoming.vouching import is_vouched
from inbox.channels.events import Inbound, RemoteFile, Update
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.lib import sandbox
from tenants.lib.text import storable

PARSER = "inbox.channels.email.incoming.child"
WHOLE_MAIL = "original.eml"
NAMES_LISTED = 10


def read(raw: bytes, arrived_at: int) -> Update:
    head = Head(raw)
    try:
        content = _parse(raw)
    except sandbox.Failed:
        notice = _("This e-mail could not be read.")
        return _update(
            head, _digest(raw), Content(files=[File(WHOLE_MAIL, raw)]), arrived_at, notice
        )
    # Each delivery adds headers, so two of one mail are told by what its sender wrote.
    written = [
        content.text,
        content.quoted,
        content.html,
        *(_digest(f.data) for f in content.files),
    ]
    digest = _digest(json.dumps(written).encode() if head.message_id or head["Date"] else raw)
    if len(content.text) > MAX_TEXT_LENGTH:
        text, rest = content.text[:MAX_TEXT_LENGTH], content.text[MAX_TEXT_LENGTH:]
        content = replace(content, text=text, quoted=f"{rest}\n\n{content.quoted}".strip())
    if len(content.quoted) > limits.MAX_QUOTED_LENGTH:
        content = replace(content, files=[*content.files, File(WHOLE_MAIL, raw)])
    return _update(head, digest, content, arrived_at)


def read_too_large(headers: bytes, arrived_at: int) -> Update:
    notice = _("This e-mail is over %(limit)d MB, and was left in the mailbox.")
    notice %= {"limit": limits.MAX_MAIL_MEGABYTES}
    return _update(Head(headers), _digest(headers), Content(), arrived_at, notice)


def read_withheld(headers: bytes, arrived_at: int) -> Update:
    notice = _("The server would not hand over this e-mail. Look for it in the mailbox.")
    return _update(Head(headers), _digest(headers), Content(), arrived_at, notice)


def _parse(raw: bytes) -> Content:
    with NamedTemporaryFile() as source, TemporaryFile() as output:
        source.write(raw)
        source.flush()
        caps = {"seconds": limits.PARSING_SECONDS, "memory": limits.PARSING_MEMORY}
        sandbox.run(PARSER, [source.name], output, **caps)
        output.seek(0)
        return Content.load(output)


def _update(head: Head, digest: str, content: Content, arrived_at: int, notice: str = "") -> Update:
    named = [head[name] for name in ("Message-ID", "From", "Reply-To", "Date", "Subject")]
    key = _digest(json.dumps([*named, digest]).encode())
    kept, left_out = _within_limits(content.files)
    notice = f"{notice} {_left_out_notice(left_out)}".strip()
    files = {f"{key}:{number}": file for number, file in enumerate(kept)}
    person = head.correspondent
    origin = Origin.MACHINE if content.report else origin_of(head)
    details = Details(
        message_id=head.message_id,
        references=head.references,
        sender=head.sender.address,
        cc=[each.address for each in head.people("Cc")],
        html=content.html[: limits.MAX_HTML_LENGTH],
        origin=origin,
        report=asdict(content.report) if content.report else None,
    )
    inbound = Inbound(
        external_id=key,
        timestamp=arrived_at,
        sender_ids=[person.address or f"unknown:{key}"],
        reply_to=person.address,
        name=person.name,
        email=person.address,
        is_vouched=is_vouched(head),
        subject=head.subject,
        thread_id=next(iter(head.references), head.message_id or key),
        text=storable(f"{content.text}\n[{notice}]".strip() if notice else content.text),
        quoted=storable(content.quoted[: limits.MAX_QUOTED_LENGTH]),
        files=[
            RemoteFile(id, each.name[-MAX_NAME_LENGTH:], each.content_id)
            for id, each in files.items()
        ],
        wants_answer=origin not in (Origin.MACHINE, Origin.NO_REPLY),
        for_a_person=notice or _why_not_the_ai(origin, person.address),
        details=asdict(details),
    )
    contents = {id: file.data for id, file in files.items()}
    return Update(account_id="", events=[inbound], contents=contents)


def _within_limits(files: list[File]) -> tuple[list[File], list[File]]:
    kept: list[File] = []
    left_out, room = [], MAX_ATTACHED_BYTES
    for file in files:
        if len(file.data) <= room and len(kept) < limits.MAX_MAIL_FILES:
            kept.append(file)
            room -= len(file.data)
        else:
            left_out.append(file)
    return kept, left_out


def _left_out_notice(files: list[File]) -> str:
    if not files:
        return ""
    names = ", ".join(file.name[-MAX_NAME_LENGTH:] for file in files[:NAMES_LISTED])
    return _("Files past the limit of %(size)d MB or %(count)d files were not kept: %(names)s") % {
        "size": MAX_ATTACHED_MEGABYTES,
        "count": limits.MAX_MAIL_FILES,
        "names": names + "…" * (len(files) > NAMES_LISTED),
    }


def _why_not_the_ai(origin: Origin, address: str) -> str:
    if not address:
        return _("This e-mail has no address to reply to.")
    return {
        Origin.RELAYED: _("This e-mail looks automatic, but may be from a person."),
        Origin.SPAM: _("The mail server marked this e-mail as spam."),
        Origin.FORGED: _("This e-mail failed its domain’s check (DMARC), and may be forged."),
    }.get(origin, "")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
