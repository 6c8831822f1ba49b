"""One conversation at a time, oldest message first, so that a killed run leaves no gap."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.imports.chatwoot import messages, triage
from inbox.imports.chatwoot.contacts import GONE
from inbox.imports.chatwoot.history import messages_of
from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.records import Said, Thread, read_message
from inbox.imports.chatwoot.team import Team
from inbox.imports.people import Outcome, take_turn
from inbox.models import Channel, Contact, Conversation, Kind, Label, Message, Owner
from tenants.errors import Refused

# Chatwoot notes a conversation's activity a moment after its message.
ACTIVITY_LAG = timedelta(seconds=5)


@dataclass(frozen=True)
class Conversations:
    job: Job
    team: Team
    labels: dict[str, Label]
    contact_ids: dict[int, int | None]

    def bring_in(self, thread: Thread) -> datetime | None:
        """Returns when its last message was sent, if it is new here."""
        job, key = self.job, self.job.key("conversations", thread.id)
        mark = job.mark_of(key)
        if mark and mark.conversation_id is None:
            raise Refused("gone", GONE)
        if not mark and thread.contact_id not in self.contact_ids:
            raise Refused("no_contact", "the contact is missing or was skipped")
        stored = _stored_messages(mark.conversation_id if mark else None)
        wanted = [] if _is_up_to_date(thread, key, stored) else self._wanted(thread, key, stored)
        now = triage.triage_of(thread, self.team.assignee_of(thread), self.labels)
        has_news = not mark or mark.state != now or any(not there for _said, there in wanted)
        if job.dry_run:
            self._count_unread(wanted)
        elif has_news or wanted:
            began = min(_times(thread, [said for said, _there in wanted]))
            for batch in messages.in_batches(job, thread.id, wanted):
                self._store(thread, key, began, now, batch)
        job.report.count("messages", Outcome.UNCHANGED, len(stored))
        files = sum(len(message.attachments.all()) for message in stored.values())
        job.report.count("attachments", Outcome.UNCHANGED, files)
        if mark:
            job.report.count("conversations", Outcome.UPDATED if has_news else Outcome.UNCHANGED)
            return None
        job.report.count("conversations", Outcome.ADDED)
        return max(_times(thread, [said for said, _there in wanted if said.kind == Kind.TEXT]))

    def _wanted(
        self, thread: Thread, key: str, stored: dict[str, Message]
    ) -> list[tuple[Said, Message | None]]:
        """What is new, and what is here without one of its files."""
        everything = map(read_message, messages_of(self.job.chatwoot, thread.id))
        unknown = thread.active_at or timezone.now()
        wanted = []
        for said in sorted(everything, key=lambda said: (said.sent_at or unknown, said.id)):
            message = stored.get(messages.external_id_of(key, said.id))
            if not message and not said.text and not said.files:
                self.job.report.skip("messages", said.id, "there is no text and no file")
            elif not message or messages.missing_from(message):
                wanted.append((said, message))
        return wanted

    def _count_unread(self, wanted: list[tuple[Said, Message | None]]) -> None:
        for said, stored in wanted:
            files = messages.missing_from(stored) if stored else said.files
            self.job.report.count("messages", Outcome.ADDED, 0 if stored else 1)
            self.job.report.count("attachments", Outcome.ADDED, len(files))

    @transaction.atomic
    def _store(
        self,
        thread: Thread,
        key: str,
        began: datetime,
        now: triage.Triage,
        batch: list[messages.Fetched],
    ) -> None:
        take_turn(self.job.organization)
        mark = self.job.mark_of(key)
        conversation = (
            Conversation.objects.locked().filter(id=mark.conversation_id or 0).first()
            if mark
            else self._create(thread, key, began)
        )
        if conversation is None:  # just now
            raise Refused("gone", GONE)
        heard_at = conversation.last_message_at
        messages.store(self.job, self.team, conversation, batch)
        if conversation.last_message_at > heard_at:
            conversation.archived_at, conversation.restored_at = None, timezone.now()
        triage.follow(conversation, thread, mark.state if mark else {}, now)
        self.job.mark(key, conversation=conversation, state=now)
        record("conversation.imported", conversation, actor=SYSTEM, messages=len(batch))
        state.save_and_announce(conversation)

    def _create(self, thread: Thread, key: str, began: datetime) -> Conversation | None:
        contacts = Contact.objects.select_for_update(no_key=True)
        contact = contacts.filter(id=self.contact_ids[thread.contact_id] or 0).first()
        if contact is None:
            return None
        # With no question marked as asked, the AI has nothing to answer and reports leave it out.
        return Conversation.objects.create(
            organization=self.job.organization,
            site=self.job.site,
            contact=contact,
            channel=Channel.IMPORTED.value,
            thread_id=key,
            subject=self.job.organization.without_cards(thread.subject),
            owner=Owner.HUMAN.value,
            created_at=thread.created_at or began,
            last_message_at=began,
            restored_at=timezone.now(),  # its retention period starts today
        )


def _stored_messages(conversation_id: int | None) -> dict[str, Message]:
    if conversation_id is None:
        return {}
    ours = Message.objects.filter(conversation=conversation_id, particulars__has_key="is_imported")
    brief = ours.only("external_id", "particulars", "sent_at").prefetch_related("attachments")
    return {message.external_id: message for message in brief}


def _is_up_to_date(thread: Thread, key: str, stored: dict[str, Message]) -> bool:
    """So that a second run need not read every conversation again."""
    newest = {messages.external_id_of(key, id) for id in thread.newest_message_ids}
    if (
        not newest
        or not newest <= stored.keys()
        or any(map(messages.missing_from, stored.values()))
    ):
        return False
    heard_at = max(message.sent_at for message in stored.values())
    return thread.active_at is None or thread.active_at <= heard_at + ACTIVITY_LAG


def _times(thread: Thread, said: list[Said]) -> list[datetime]:
    known = [each.sent_at for each in said if each.sent_at]
    return known or [thread.created_at or thread.active_at or timezone.now()]
