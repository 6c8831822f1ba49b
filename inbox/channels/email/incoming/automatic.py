"""Which mail must get no automatic answer (RFC 3834), and which of that a person should see."""

import re
from enum import StrEnum

from inbox.channels.email.incoming.head import Head
from tenants.lib.text import fold

TAG = r"(?:\[[^\]]{1,30}\] ?)?[\[(*]*"
AWAY = (
    r"automat(?:ic|ed) (?:reply|response)|auto[- ]?(?:reply|response|resposta)|resposta automatica"
    r"|out of (?:the )?office|ausencia temporaria|(?:fora|ausente) do escritorio"
)
# What mail programs put before a subject. "Re: Automatic reply" is a person who is back.
AUTOMATIC_SUBJECT = re.compile(
    rf"{TAG}(?:(?:{AWAY})(?: autoreply)?(?:$|[:\])*]| -| re:)"
    r"|(?:read|not read|lida|lido|nao lida|undeliverable|nao e possivel entregar):)"
)
# A person may write these too.
DOUBTFUL_SUBJECT = re.compile(
    rf"{TAG}(?:{AWAY}|auto:|ooo\b|away from (?:the |my )?office"
    r"|(?:vacation|holiday) (?:reply|notice)"
    r"|on (?:vacation|holiday|leave)|mensagem automatica|aviso de (?:ausencia|ferias)"
    r"|(?:estou )?(?:ausente|ausencia|(?:de |em )?ferias)(?:$|[:!.]| re:| ate)"
    r"|(?:read|return) receipt|confirmacao de leitura|undelivered mail|delivery status notif)"
    rf"|.*[\[(](?:{AWAY})[\])]$"
)
NO_REPLY = re.compile(
    r"(?:.*[._+-])?(?:(?:no|do[._-]?not)[._-]?reply|nao[._-]?respond(?:a|er)|mailer-?daemon)[^@]*@"
)
REPLY_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Autoresponder")
DMARC_FAILED = re.compile(r"(?:^|;)\s*dmarc=fail\b", re.IGNORECASE)


class Origin(StrEnum):
    PERSON = "person"
    MACHINE = "machine"  # nobody waits for an answer
    NO_REPLY = "no_reply"  # the same, unless it is the shop's own form
    # The rest go to the team.
    RELAYED = "relayed"  # marked as automatic, but a form or a group may be passing a person on
    SPAM = "spam"
    FORGED = "forged"


def origin_of(head: Head) -> Origin:
    sender, correspondent = head.sender.address, head.correspondent.address
    # A contact form's Reply-To is the customer. A newsletter's or a bank's is its own.
    speaks_for_another = not is_same_domain(sender, correspondent)
    if _is_an_automatic_reply(head):
        return Origin.MACHINE
    if "mailto:" in head["List-Post"].lower():  # such as a support address that is a group
        return Origin.RELAYED
    if "List-Id" in head:
        return Origin.MACHINE
    is_bulk = head["Precedence"].lower() in ("bulk", "list", "junk") or "List-Unsubscribe" in head
    if is_bulk or _first_word(head["Auto-Submitted"]) not in ("", "no"):
        return Origin.RELAYED if speaks_for_another else Origin.MACHINE
    if NO_REPLY.match(correspondent) or (NO_REPLY.match(sender) and not speaks_for_another):
        return Origin.NO_REPLY
    if DOUBTFUL_SUBJECT.match(fold(head.subject)):
        return Origin.RELAYED
    if re.search("oof|autoreply", head["X-Auto-Response-Suppress"], re.IGNORECASE):
        return Origin.RELAYED
    # The topmost is the receiving server's. A sender who forges a failure harms only themselves.
    if DMARC_FAILED.search(head["Authentication-Results"]):
        return Origin.FORGED
    return Origin.SPAM if _first_word(head["X-Spam-Flag"]) == "yes" else Origin.PERSON


def is_same_domain(one: str, other: str) -> bool:
    """Or one is a subdomain of the other's."""
    shorter, longer = sorted((f".{each.rpartition('@')[2]}" for each in (one, other)), key=len)
    return longer.endswith(shorter)


def has_no_return_path(head: Head) -> bool:
    return "Return-Path" in head and not head["Return-Path"].strip("<> ")


def _is_an_automatic_reply(head: Head) -> bool:
    return (
        has_no_return_path(head)
        or _first_word(head["Auto-Submitted"]) in ("auto-replied", "auto-notified")
        or _first_word(head["Content-Type"]) == "multipart/report"
        or head["Precedence"].lower() == "auto_reply"
        or _first_word(head["X-Auto-Response-Suppress"]) == "all"
        or any(name in head for name in REPLY_HEADERS)
        or bool(AUTOMATIC_SUBJECT.match(fold(head.subject)))
    )


def _first_word(value: str) -> str:
    return re.split(r"[\s;,(]", value.lower(), maxsplit=1)[0]
