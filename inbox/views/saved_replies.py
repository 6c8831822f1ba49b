"""The list that / opens, and the page on which an operator keeps their own saved replies."""

import json
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from inbox.access import conversation_for
from inbox.actions.presets import delete_saved_reply
from inbox.actions.saved_replies import serve_file
from inbox.models import SavedReply, blanks
from inbox.views import address
from inbox.views.saved_reply_form import SavedReplyForm
from tenants.accounts.repeats import once
from tenants.accounts.views import member_required
from tenants.errors import Refused
from tenants.lib.stale_forms import KeepsOthersChanges
from tenants.lib.text import fold
from tenants.middleware import MemberRequest

OFFERED = 8


class OwnReplyForm(KeepsOthersChanges, SavedReplyForm):
    pass


@require_safe
@member_required
def offer(request: MemberRequest, conversation_id: int) -> HttpResponse:
    """Those whose shortcut is or starts with what was typed, then those that hold it anywhere."""
    contact = conversation_for(request.member, conversation_id).contact
    typed = fold(address.words(request, "typed"))
    every = SavedReply.objects.usable_by(request.member).select_related("attachment")
    found = [reply for reply in every if typed in fold(f"{reply.shortcut} {reply.text}")]
    found.sort(
        key=lambda reply: (
            fold(reply.shortcut) != typed,
            not fold(reply.shortcut).startswith(typed),
            reply.member_id is None,
        )
    )
    filled = [(reply, reply.filled_for(contact, request.member)) for reply in found[:OFFERED]]
    options = [(reply, text, json.dumps(_left_blank(reply, text))) for reply, text in filled]
    return render(request, "inbox/saved_replies.html", {"options": options, "has_any": bool(every)})


def _left_blank(reply: SavedReply, filled: str) -> list[str]:
    """Braces that came with a value, as in a customer's name, are not the reply's blanks."""
    return [blank for blank in blanks.blanks_in(reply.text) if blank in filled]


@require_safe
@member_required
def file(request: MemberRequest, reply_id: int) -> Any:
    return serve_file(request.member, reply_id)


@require_http_methods(["GET", "HEAD", "POST"])
@member_required
@once
def own(request: MemberRequest, reply_id: int | None = None) -> HttpResponse:
    member = request.member
    reply = (
        SavedReply(organization_id=member.organization_id, member=member)
        if reply_id is None
        else get_object_or_404(SavedReply, member=member, id=reply_id)
    )
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = OwnReplyForm(*posted, instance=reply, label_suffix="")
    if form.is_valid():
        try:
            form.save_as(member.actor)
        except Refused as refusal:
            form.add_error("shortcut", refusal.message)
        else:
            messages.success(
                request, _("Saved. Type %(shortcut)s to use it.") % {"shortcut": reply}
            )
            return redirect("own_replies")
    every = SavedReply.objects.usable_by(member).select_related("attachment")
    context = {
        "form": form,
        "reply": reply,
        "own": [each for each in every if each.member_id],
        "shared": [each for each in every if not each.member_id],
    }
    return render(request, "inbox/own_replies.html", context)


@require_POST
@member_required
@once
def delete(request: MemberRequest, reply_id: int) -> HttpResponse:
    reply = get_object_or_404(SavedReply, member=request.member, id=reply_id)
    delete_saved_reply(reply, actor=request.member.actor)
    messages.success(request, _("%(shortcut)s was deleted.") % {"shortcut": reply})
    return redirect("own_replies")
