"""A message that a gateway posts, and what its wording shows it to be.

Chatwoot's API has no field for a reaction, an edit or a failed send, so gateways put it in words.
"""

import hashlib
from dataclasses import dataclass

import regex

from inbox.attachments import Upload

# WAHA's mark, first or last, on what was sent from the phone. It posts that as a private note.
FROM_THE_PHONE = regex.compile(r"\A\W{0,3}📱[^\n]*\n*|\n+\W{0,3}📱 ?\*[^*\n]{1,40}\*\s*\Z")
# Evolution's word that a send failed. WAHA puts the other sign on any trouble.
NOT_SENT = regex.compile(
    r"\A\W{0,3}🚨|\b(?:not (?:be )?sent|failed to send|n[aã]o (?:foi )?(?:poss[ií]vel )?envia)",
    regex.IGNORECASE,
)
TROUBLE = regex.compile(r"\W{0,3}⚠")
EMOJI = r"[\p{Emoji_Component}\p{ExtPict}--[0-9#*]]+"
# An emoji, which WAHA introduces in italics; or WAHA's word that one, or a message, was removed.
REACTION = regex.compile(
    rf"(?:\*[^*\n]{{1,15}}\* )?{EMOJI}|❌ \*[^*\n]{{1,60}}\*|\*Rea[cç]\w+ remov\w+\*", regex.V1
)
# WAHA's mark on history that it was told to pull.
PULLED = regex.compile(r"`📥[^`\n]*`\s*$")


@dataclass(frozen=True)
class Posted:
    message_type: str
    text: str
    files: tuple[Upload, ...] = ()
    private: bool = False
    source_id: str = ""
    in_reply_to: int | None = None
    in_reply_to_external_id: str = ""
    is_marked_as_echo: bool = False
    is_aside: bool = False

    @property
    def is_from_the_customer(self) -> bool:
        return self.message_type == "incoming" and not self.private

    @property
    def is_from_the_phone(self) -> bool:
        is_marked = self.is_marked_as_echo or bool(FROM_THE_PHONE.search(self.text))
        return self.message_type == "outgoing" and (not self.private or is_marked)

    @property
    def reports_a_failure(self) -> bool:
        names_the_reply = self.in_reply_to and TROUBLE.match(self.text)
        return self.message_type == "outgoing" and bool(
            names_the_reply or NOT_SENT.search(self.text)
        )

    @property
    def reports_a_lost_message(self) -> bool:
        return self.message_type == "incoming" and bool(TROUBLE.match(self.text))

    @property
    def words(self) -> str:
        return FROM_THE_PHONE.sub("", self.text, count=1) if self.private else self.text

    @property
    def wants_answer(self) -> bool:
        is_a_reply = self.in_reply_to or self.in_reply_to_external_id
        is_a_reaction = is_a_reply and not self.files and REACTION.fullmatch(self.words)
        return not (self.is_aside or is_a_reaction or PULLED.search(self.text))

    @property
    def key(self) -> str:
        """What makes a repeat one. Evolution posts an edit under the id of the original."""
        is_an_edit = self.source_id == f"WAID:{self.in_reply_to_external_id}"
        version = f":{hashlib.sha256(self.text.encode()).hexdigest()[:16]}" if is_an_edit else ""
        return self.source_id + version
