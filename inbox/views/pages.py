from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from inbox.access import attachment_for, conversation_for
from inbox.actions import transcripts
from inbox.attachments import serve
from inbox.live import open_inboxes
from inbox.views import address, context
from inbox.views.emoji_names import emoji_named
from tenants.accounts.views import member_required
from tenants.middleware import MemberRequest


@require_safe
@member_required
def inbox(request: MemberRequest) -> HttpResponse:
    return render(request, "inbox/page.html", context.page(request))


@require_safe
@member_required
def conversation(request: MemberRequest, conversation_id: int) -> HttpResponse:
    thread = context.thread(request, conversation_id)
    if request.headers.get("HX-Target") == "pane":
        return render(request, "inbox/thread.html", thread)
    return render(request, "inbox/page.html", context.page(request) | thread)


@require_safe
@member_required
def list_updates(request: MemberRequest) -> HttpResponse:
    if "offline" in request.GET:  # otherwise its socket says that it is open
        open_inboxes.note_open(request.member, open_inboxes.POLLING)
    return render(request, "inbox/list_updates.html", context.listing(request))


@require_safe
@member_required
def thread_updates(request: MemberRequest, conversation_id: int) -> HttpResponse:
    state = context.thread_state(request, conversation_id)
    messages = context.readable_messages(request.member, state["conversation"])
    # Messages are added under the conversation's lock, so none commits behind a higher id.
    after = address.number(request, "after")
    newer = context.oldest_page(messages.filter(id__gt=after))
    changed = context.last_changed(messages.filter(id__lte=after))
    return render(request, "inbox/thread_updates.html", state | newer | changed)


@require_safe
@member_required
def older_messages(request: MemberRequest, conversation_id: int) -> HttpResponse:
    conversation = conversation_for(request.member, conversation_id)
    messages = context.readable_messages(request.member, conversation)
    page = context.newest_page(messages.filter(id__lt=address.number(request, "before")))
    return render(request, "inbox/messages.html", page | {"conversation": conversation})


@require_safe
@member_required
def transcript(request: MemberRequest, conversation_id: int) -> HttpResponse:
    return transcripts.download(request.member, conversation_id, with_notes="notes" in request.GET)


@require_safe
@member_required
def emoji(request: MemberRequest) -> HttpResponse:
    found = emoji_named(address.words(request, "typed"))
    return render(request, "inbox/emoji.html", {"found": found})


@require_safe
@member_required
def attachment(request: MemberRequest, attachment_id: int) -> Any:
    return serve(attachment_for(request.member, attachment_id))
