"""Downloads a conversation's files, and adds its messages as history."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils import timezone

from inbox.actions import state
from inbox.attachments import Received, attach
from inbox.imports.chatwoot.client import Failed
from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.records import Said
from inbox.imports.chatwoot.team import Team
from inbox.imports.people import Outcome
from inbox.models import Conversation, Kind, Message
from inbox.models.message import MAX_TEXT_LENGTH

# In a message's particulars: names by their place among its attachments. The next run tries again.
MISSING = "missing_files"
MESSAGES_PER_BATCH = 200
BYTES_PER_BATCH = 50 * 1024 * 1024


@dataclass
class Fetched:
    said: Said
    files: list[Received] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)


def external_id_of(thread_id: str, message_id: int) -> str:
    return f"{thread_id}/{message_id}"


def in_batches(
    job: Job, number: int, wanted: list[tuple[Said, Message | None]]
) -> Iterator[list[Fetched]]:
    """Each is one transaction's worth, with its files. There is at least one, though empty."""
    batch: list[Fetched] = []
    size = 0
    for said, stored in wanted:
        if len(batch) >= MESSAGES_PER_BATCH or size >= BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
        batch.append(_fetch(job, number, said, stored))
        size += sum(file.size for file in batch[-1].files)
    yield batch


def store(job: Job, team: Team, conversation: Conversation, batch: list[Fetched]) -> None:
    """The caller has locked the conversation, and saves it."""
    by_id = {external_id_of(conversation.thread_id, each.said.id): each for each in batch}
    stored = {
        each.external_id: each for each in conversation.messages.filter(external_id__in=by_id)
    }
    for external_id, fetched in by_id.items():
        if message := stored.get(external_id):
            _add_late_files(job, message, fetched)
        else:
            _add(team, conversation, external_id, fetched)
            job.report.count("messages", Outcome.ADDED)
            job.report.count("attachments", Outcome.ADDED, len(fetched.files))


def missing_from(message: Message) -> dict[str, str]:
    return dict((message.particulars or {}).get(MISSING, {}))


def _fetch(job: Job, number: int, said: Said, stored: Message | None) -> Fetched:
    fetched = Fetched(said)
    for place, file in enumerate(said.files):
        if stored and str(place) not in missing_from(stored):
            continue
        try:
            content = job.chatwoot.download(file.url) if file.url else b""
            if not content:
                raise Failed("it is empty")
            fetched.files.append(Received(content, file.name))
        except Failed as failure:
            fetched.missing[str(place)] = file.name
            reason = f"the download failed ({failure})"
            job.report.skip("attachments", f"message {said.id} of conversation {number}", reason)
    return fetched


def _add(team: Team, conversation: Conversation, external_id: str, fetched: Fetched) -> None:
    said = fetched.said
    member = team.member(said.agent_id) if said.kind == Kind.TEXT else None
    particulars = {
        "is_imported": True,
        "author": "" if member else said.agent_name,
        "had_failed": said.had_failed,
        MISSING: fetched.missing,
    }
    state.add_message(
        conversation,
        said.author,
        said.text[:MAX_TEXT_LENGTH],
        quoted=said.text[MAX_TEXT_LENGTH:],
        files=fetched.files,
        kind=said.kind.value,
        private=said.private,
        member=member,
        external_id=external_id,
        sent_at=said.sent_at or conversation.last_message_at,
        is_history=True,
        particulars={name: value for name, value in particulars.items() if value},
    )


def _add_late_files(job: Job, message: Message, fetched: Fetched) -> None:
    # Unless another run was quicker.
    if fetched.files and len(missing_from(message)) == len(fetched.files) + len(fetched.missing):
        attach(message, fetched.files)
        others = {
            name: value for name, value in (message.particulars or {}).items() if name != MISSING
        }
        message.particulars = others | ({MISSING: fetched.missing} if fetched.missing else {})
        message.changed_at = timezone.now()
        message.save(update_fields=["particulars", "changed_at"])
        job.report.count("attachments", Outcome.ADDED, len(fetched.files))
