"""The steps of an import, each of which can be repeated."""

from datetime import datetime
from urllib.parse import urlsplit

from inbox.imports.chatwoot.contacts import import_contacts
from inbox.imports.chatwoot.conversations import Conversations
from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.lists import paged
from inbox.imports.chatwoot.presets import import_labels, import_saved_replies
from inbox.imports.chatwoot.records import Thread, read_thread
from inbox.imports.chatwoot.team import Team
from inbox.models import ImportMark
from tenants.lib.lenient_json import LenientJson

LONGEST_SERVER_NAME = 150
THREADS_COMPARED = 25


def import_inbox(job: Job) -> list[datetime]:
    """Returns when each conversation that is new here had its last message."""
    threads, senders = _list_conversations(job)
    job.server = _server_name(job, threads)
    # The list leaves out anonymous visitors, whom only their conversations show.
    contacts = senders | paged(job, "contacts", "contacts", lambda record: record)
    labels = import_labels(job, {name for thread in threads for name in thread.labels})
    import_saved_replies(job)
    contact_ids = import_contacts(job, contacts, threads)
    conversations = Conversations(job, Team(job, threads), labels, contact_ids)
    last_messages = []
    for thread in job.progress.track(threads, description="Conversations"):
        with job.one_of("conversations", thread.id):
            last_messages.append(conversations.bring_in(thread))
    return list(filter(None, last_messages))


def _list_conversations(job: Job) -> tuple[list[Thread], dict[int, LenientJson]]:
    senders = {}

    def read(record: LenientJson) -> Thread:
        thread = read_thread(record)
        if thread.contact_id:
            senders[thread.contact_id] = record["meta"]["sender"]
        return thread

    threads = paged(job, "conversations", "conversations", read, status="all")
    return [threads[id] for id in sorted(threads)], senders


def _server_name(job: Job, threads: list[Thread]) -> str:
    """Its address, or the one under which its conversations were imported before."""
    for thread in threads[:THREADS_COMPARED]:
        ending = ":" + job.key_ending("conversations", thread.id)
        same = ImportMark.objects.filter(organization=job.organization, key__endswith=ending)
        if thread.created_at and (
            mark := same.filter(conversation__created_at=thread.created_at).first()
        ):
            return mark.key.removeprefix("chatwoot:").removesuffix(ending)
    return urlsplit(job.chatwoot.url).netloc[:LONGEST_SERVER_NAME]
