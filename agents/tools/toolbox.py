"""The tools of one attempt, and the rules by which it may call them."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents.models import CallStatus, Tool, ToolCall
from agents.tools import calling, ledger
from agents.tools.arguments import checked, details_needed
from agents.tools.results import Call, Result
from agents.tools.slots import Busy, slot_for
from audit.trail import AI, record
from inbox.actions import state
from inbox.contacts.verification import vouched_details
from inbox.models import Activity, Channel, ChatSecret, Conversation
from tenants.errors import Refused
from tenants.lib.secrets import Unreadable
from tenants.models import AgentMode
from tenants.postgres.pool import outlasting_a_restart, release_connection

# The rest of the attempt's time is for saying what came of the call.
SHARE_OF_TIME_LEFT = 0.7
# With less time than this, a call's failure may be the fault of a slow model.
FAIR_CHANCE_SECONDS = 1


class Overtaken(Exception):
    """The attempt is no longer wanted, so it must change nothing."""


def tools_of(organization_id: int, site_id: int) -> list[Tool]:
    active = Tool.objects.filter(organization_id=organization_id, is_active=True)
    return list(active.filter(Q(site=None) | Q(site_id=site_id)).order_by("id"))


@dataclass
class Toolbox:
    """As it is, for a trial: nothing is stored, and nothing is changed unless that is asked for."""

    tools: list[Tool] = field(default_factory=list)
    # Who the customer is, by `external_id`, `phone` and `email`. Empty unless they are verified.
    known: dict[str, str] = field(default_factory=dict)
    can_sign_in: bool = False
    makes_writes: bool = False
    # The writes that were made for these messages before this attempt.
    earlier: list[Call] = field(default_factory=list)
    # Those of them that neither the customer nor an operator has heard of.
    untold: list[Call] = field(default_factory=list)
    deadline: float = 0  # of the attempt, by `time.monotonic`
    before_waiting: Callable[[], object] = lambda: None

    def named(self, name: str) -> Tool:
        return next(tool for tool in self.tools if tool.name == name)

    def is_stranger_to(self, tool: Tool) -> bool:
        with suppress(Unreadable):  # the call will say so
            return not self.known and bool(details_needed(tool))
        return False

    def call(self, tool: Tool, given: dict[str, Any]) -> Call:
        arguments: dict[str, Any] = {}
        customer: dict[str, str] = {}
        try:
            customer = calling.customer_for(tool, self.known)
            arguments = checked(tool, given)
            self.before_waiting()
            result = (self._write if tool.writes else self._look_up)(tool, arguments, customer)
        except calling.NotCalled as stopped:
            result = stopped.result
        except Refused as refusal:
            result = Result(CallStatus.REFUSED, problem=refusal.message)
        except Busy:
            result = calling.too_busy()
        finally:
            release_connection()
        return Call(tool.name, arguments, result, customer)

    def _look_up(self, tool: Tool, arguments: dict[str, Any], customer: dict[str, str]) -> Result:
        with slot_for(tool):
            return calling.send(tool, arguments, customer, uuid.uuid4(), self._seconds())

    def _write(self, tool: Tool, arguments: dict[str, Any], customer: dict[str, str]) -> Result:
        if not self.makes_writes:
            return Result(CallStatus.AWAITING if tool.approval else CallStatus.NOT_RUN)
        for made in self.earlier:
            if (made.tool, made.arguments) == (tool.name, arguments):
                return made.result
        result = self._look_up(tool, arguments, customer)
        self.earlier.append(Call(tool.name, arguments, result, customer))
        return result

    def _seconds(self) -> float:
        left = self.deadline - time.monotonic()
        return min(calling.LONGEST_CALL_SECONDS, left * SHARE_OF_TIME_LEFT)


class ConversationToolbox(Toolbox):
    """`lock_if_wanted` locks the conversation, if this attempt may still act for it."""

    def __init__(
        self,
        conversation: Conversation,
        lock_if_wanted: Callable[[], Conversation | None],
        *,
        may_be_misread: bool = False,
    ) -> None:
        super().__init__(tools_of(conversation.organization_id, conversation.site_id))
        self._conversation, self._lock_if_wanted = conversation, lock_if_wanted
        self._may_be_misread = may_be_misread
        if self.tools:
            self.known = vouched_details(conversation)
            self.can_sign_in = conversation.channel == Channel.CHAT and ChatSecret.objects.exists()
            made, seen_at = ledger.writes_for_burst(conversation), conversation.handed_off_at
            self.earlier = [ledger.as_call(row) for row in made]
            self.untold = [
                ledger.as_call(row) for row in made if not seen_at or row.created_at > seen_at
            ]

    def _look_up(self, tool: Tool, arguments: dict[str, Any], customer: dict[str, str]) -> Result:
        row = ledger.new_call(self._conversation, tool, arguments, customer)
        calling.refuse_if_paused(tool)
        with slot_for(tool):
            result = self._send(tool, row)
        ledger.store_look_up(row, result)
        return result

    def _write(self, tool: Tool, arguments: dict[str, Any], customer: dict[str, str]) -> Result:
        row = ledger.new_call(self._conversation, tool, arguments, customer)
        made = ledger.writes_for_burst(self._conversation)
        for each in made:
            if each.idempotency_key == row.idempotency_key:
                return ledger.as_call(each).result
        # A model may word the same request differently. Only a person can tell.
        may_be_a_repeat = any(each.name == tool.name for each in made)
        is_supervised = self._conversation.organization.agent_mode != AgentMode.AUTO
        is_doubtful = may_be_a_repeat or self._may_be_misread or not self.known
        if tool.approval or is_supervised or is_doubtful:
            return Result(CallStatus.AWAITING)
        calling.refuse_if_paused(tool)
        with slot_for(tool):
            self._start(row)
            result = self._send(tool, row)
        outlasting_a_restart(lambda: ledger.end(row, result))
        return result

    def _send(self, tool: Tool, row: ToolCall) -> Result:
        """Only customers' calls can pause a tool: a trial may ask for what does not exist."""
        began_at, seconds = timezone.now(), self._seconds()
        result = calling.send(tool, row.arguments, row.customer, row.idempotency_key, seconds)
        if result.is_outage and seconds >= FAIR_CHANCE_SECONDS:
            calling.breaker_of(tool).note_failure(tool.name, began_at)
        return result

    @transaction.atomic
    def _start(self, row: ToolCall) -> None:
        conversation = self._lock_if_wanted()
        if conversation is None or self._seconds() <= 0:
            raise Overtaken
        # One that once waited for approval, before the tool stopped needing it.
        conversation.tool_calls.filter(
            idempotency_key=row.idempotency_key, status=CallStatus.AWAITING
        ).delete()
        ledger.start(row)
        ledger.note(conversation, row, Activity.ACTION_STARTED, None)
        record("action.started", conversation, actor=AI, call_id=row.pk, tool=row.name)
        state.save_and_announce(conversation)
