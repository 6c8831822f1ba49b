from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from inbox.access import conversation_for
from inbox.views import context
from tenants.middleware import MemberRequest
from tenants.views import member_required


@require_safe
@member_required
def inbox(request: MemberRequest) -> HttpResponse:
    return render(request, "inbox/page.html", context.listing(request))


@require_safe
@member_required
def conversation(request: MemberRequest, conversation_id: int) -> HttpResponse:
    thread = context.thread(request, conversation_id)
    if request.headers.get("HX-Target") == "pane":
        return render(request, "inbox/thread.html", thread)
    return render(request, "inbox/page.html", context.listing(request) | thread)


@require_safe
@member_required
def list_updates(request: MemberRequest) -> HttpResponse:
    return render(request, "inbox/list_updates.html", context.listing(request))


@require_safe
@member_required
def thread_updates(request: MemberRequest, conversation_id: int) -> HttpResponse:
    state = context.thread_state(request, conversation_id)
    messages = context.readable_messages(request.member, state["conversation"])
    # Messages are added under the conversation's lock, so none commits behind a higher id.
    newer = messages.filter(id__gt=context.number(request, "after"))
    return render(request, "inbox/thread_updates.html", state | context.oldest_page(newer))


@require_safe
@member_required
def older_messages(request: MemberRequest, conversation_id: int) -> HttpResponse:
    conversation = conversation_for(request.member, conversation_id)
    messages = context.readable_messages(request.member, conversation)
    page = context.newest_page(messages.filter(id__lt=context.number(request, "before")))
    return render(request, "inbox/messages.html", page | {"conversation": conversation})
