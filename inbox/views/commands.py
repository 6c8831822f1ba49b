"""The inbox's buttons and forms. Each works through htmx and as a plain form."""

import functools
from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from inbox.actions import operators
from inbox.actions.reading import mark_read, mark_unread
from inbox.views import address, context
from inbox.views.forms import DraftForm, MessageForm, ReadForm, SeenForm
from tenants.accounts.views import member_required
from tenants.errors import NotFound, Refused
from tenants.middleware import MemberRequest
from tenants.models import Grant


def command(perform: Callable[..., None]) -> Callable[..., HttpResponse]:
    @functools.wraps(perform)
    def view(request: MemberRequest, **kwargs: Any) -> HttpResponse:
        try:
            perform(request, **kwargs)
        except NotFound:
            raise
        except Refused as refusal:
            return _refused(request, refusal, kwargs.get("conversation_id"))
        return _done(request, kwargs.get("conversation_id"))

    return require_POST(member_required(view))


@command
def send_message(request: MemberRequest, conversation_id: int) -> None:
    fields = MessageForm(request.POST).cleaned_or_refused()
    resolves = fields.pop("resolve") and not fields["private"]  # a note answers nobody
    send = operators.post_and_resolve if resolves else operators.post_message
    send(request.member, conversation_id, files=request.FILES.getlist("files"), **fields)


@command
def resolve(request: MemberRequest, conversation_id: int) -> None:
    operators.resolve(
        request.member, conversation_id, **SeenForm(request.POST).cleaned_or_refused()
    )


@command
def read(request: MemberRequest, conversation_id: int) -> None:
    mark_read(request.member, conversation_id, **ReadForm(request.POST).cleaned_or_refused())


@command
def unread(request: MemberRequest, conversation_id: int) -> None:
    mark_unread(request.member, conversation_id)


@command
def send_draft(request: MemberRequest, conversation_id: int) -> None:
    fields = DraftForm(request.POST).cleaned_or_refused()
    operators.send_draft(request.member, conversation_id, **fields)


@command
def change(
    request: MemberRequest, conversation_id: int, action: Callable[[Grant, int], None]
) -> None:
    action(request.member, conversation_id)


@command
def hand_back_failed(request: MemberRequest) -> None:
    operators.hand_back_failed(request.member)


def _done(request: MemberRequest, conversation_id: int | None) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(status=204)
    page = reverse("conversation", args=[conversation_id]) if conversation_id else reverse("inbox")
    return redirect(f"{page}?{address.selection(request).query}" if request.GET else page)


def _refused(request: MemberRequest, refusal: Refused, conversation_id: int | None) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(refusal.message, "text/plain; charset=utf-8", status=refusal.status)
    page = context.page(request) | {"problem": refusal.message, "typed": request.POST}
    if conversation_id is not None:
        page |= context.thread(request, conversation_id)
    return render(request, "inbox/page.html", page, status=refusal.status)
