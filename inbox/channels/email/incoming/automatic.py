"""Which mail must get no automatic answer (RFC 3834), and which of that a person should see."""

import re
from enum import StrEnum

from inbox.channels.email.incoming.head import Head
from tenants.lib.text import fold

# Only at the start: "Re: Automatic reply" is a person who is back.
AUTOMATIC_SUBJECT = re.compile(
    r"(?:\[[^\]]{1,30}\] ?)?[\[(*]*(?:"
    r"automat(?:ic|ed) (?:reply|response)|auto[- ]?(?:reply|response|resposta)|auto:"
    r"|out of (?:the )?office|away from (?:the |my )?office|(?:vacation|holiday) (?:reply|notice)"
    r"|(?:resposta|mensagem) automatica|ausencia temporaria|(?:fora|ausente) do escritorio"
    r"|aviso de (?:ausencia|ferias)|(?:ausente|ausencia|(?:estou )?(?:de |em )?ferias)(?::| re:)"
    r"|(?:read|not read|lida|lido|nao lida|undeliverable|nao e possivel entregar):"
    r"|(?:read|return) receipt|confirmacao de leitura"
    r")"
)
NO_REPLY = re.compile(
    r"(?:.*[._+-])?(?:(?:no|do[._-]?not)[._-]?reply|nao[._-]?respond(?:a|er)|mailer-?daemon)[^@]*@"
)
REPLY_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Autoresponder")
LIST_HEADERS = ("List-Id", "List-Unsubscribe")
DMARC_FAILED = re.compile(r"(?:^|;)\s*dmarc=fail\b", re.IGNORECASE)


class Origin(StrEnum):
    PERSON = "person"
    MACHINE = "machine"  # nobody waits for an answer
    # The rest go to the team.
    RELAYED = "relayed"  # marked as automatic, but a form or a group may be passing a person on
    SPAM = "spam"
    FORGED = "forged"


def origin_of(head: Head) -> Origin:
    if _is_an_automatic_reply(head) or NO_REPLY.match(head.correspondent.address):
        return Origin.MACHINE
    if any(name in head for name in LIST_HEADERS):
        # People write to a list that takes posts, such as a support address that is a group.
        return Origin.RELAYED if "mailto:" in head["List-Post"].lower() else Origin.MACHINE
    is_bulk = head["Precedence"].lower() in ("bulk", "list", "junk")
    if is_bulk or _first_word(head["Auto-Submitted"]) not in ("", "no"):
        return Origin.MACHINE if head.correspondent == head.sender else Origin.RELAYED
    if re.search("oof|autoreply", head["X-Auto-Response-Suppress"], re.IGNORECASE):
        return Origin.RELAYED
    # The topmost is the receiving server's. A sender who forges a failure harms only themselves.
    if DMARC_FAILED.search(head["Authentication-Results"]):
        return Origin.FORGED
    return Origin.SPAM if _first_word(head["X-Spam-Flag"]) == "yes" else Origin.PERSON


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
