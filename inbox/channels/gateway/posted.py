"""A message that a gateway posts, and what its wording shows it to be.

Chatwoot's API has no field for a reaction, an edit or a failed send, so gateways put it in words.
"""

import hashlib
from dataclasses import dataclass

import regex

from inbox.attachments import Upload

# WAHA's mark on what was sent from the phone, which it posts as a private note.
FROM_THE_PHONE = regex.compile(r"\W{0,3}📱[^\n]*\n*")
FAILURE = regex.compile(
    r"^\W{0,3}[🚨⚠]|\b(?:not (?:be )?sent|failed|n[aã]o (?:foi )?(?:poss[ií]vel )?envia|falh)",
    regex.IGNORECASE,
)
# An emoji, which WAHA introduces in italics; or WAHA's word of a deletion.
REACTION = regex.compile(
    r"(?:❌? ?\*[^*\n]{1,60}\*)?[\s\p{Emoji_Component}\p{ExtPict}--[0-9#*]]*", regex.V1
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
        is_marked = self.is_marked_as_echo or bool(FROM_THE_PHONE.match(self.text))
        return self.message_type == "outgoing" and (not self.private or is_marked)

    @property
    def reports_a_failure(self) -> bool:
        return self.message_type == "outgoing" and bool(FAILURE.search(self.text))

    @property
    def words(self) -> str:
        mark = FROM_THE_PHONE.match(self.text) if self.private else None
        return self.text[mark.end() :] if mark else self.text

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
