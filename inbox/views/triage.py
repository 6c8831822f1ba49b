"""The forms that sort the work, for one conversation and for many."""

from collections.abc import Callable
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inbox.access import conversation_for, labels_of
from inbox.actions import operators, transfers, triage
from inbox.views import address
from inbox.views.commands import command
from inbox.views.forms import (
    AssignForm,
    AvailabilityForm,
    LabelForm,
    PriorityForm,
    SeenForm,
    SnoozeForm,
    TransferForm,
)
from tenants.accounts.workload import change_workload
from tenants.errors import Refused
from tenants.middleware import MemberRequest
from tenants.models import Grant


def _assign(request: MemberRequest, conversation_id: int) -> None:
    assignee = AssignForm(request.POST).cleaned_or_refused()["assignee"]
    triage.assign(request.member, conversation_id, assignee or None)


def _label(request: MemberRequest, conversation_id: int) -> None:
    ids = LabelForm(request.POST).cleaned_or_refused()
    labels = {verb: labels_of(request.member).filter(id=id or 0) for verb, id in ids.items()}
    triage.relabel(request.member, conversation_id, **labels)


def _resolve(request: MemberRequest, conversation_id: int) -> None:
    fields = SeenForm(request.POST, prefix=str(conversation_id)).cleaned_or_refused()
    operators.resolve(request.member, conversation_id, **fields)


assign, label = command(_assign), command(_label)
IN_BULK = {"assign": _assign, "label": _label, "resolve": _resolve}


@command
def snooze(request: MemberRequest, conversation_id: int) -> None:
    form = SnoozeForm(request.POST)
    triage.snooze(request.member, conversation_id, form.end(), seen=form.cleaned_data["seen"])


@command
def transfer(request: MemberRequest, conversation_id: int) -> None:
    transfers.transfer(request.member, conversation_id, **TransferForm(request.POST).arguments())


@command
def set_availability(request: MemberRequest) -> None:
    fields = AvailabilityForm(request.POST).cleaned_or_refused()
    change_workload(request.member, fields, actor=request.member.actor)


@command
def prioritize(request: MemberRequest, conversation_id: int) -> None:
    fields = PriorityForm(request.POST).cleaned_or_refused()
    operators.update(request.member, conversation_id, **fields)


@command
def change_contact(
    request: MemberRequest, conversation_id: int, action: Callable[[Grant, int], None]
) -> None:
    action(request.member, conversation_for(request.member, conversation_id).contact_id)


@command
def in_bulk(request: MemberRequest, verb: str) -> None:
    ids = address.numbers(",".join(request.POST.getlist("ids")))
    if not ids:
        raise Refused("required", _("Choose some conversations first."), "ids")
    if refusals := triage.in_bulk(ids, partial(IN_BULK[verb], request)):
        message = ngettext(
            "%(count)d conversation was left as it was: %(reason)s",
            "%(count)d conversations were left as they were: %(reason)s",
            len(refusals),
        )
        reason = next(iter(refusals.values())).message
        raise Refused("partly_done", message % {"count": len(refusals), "reason": reason})
