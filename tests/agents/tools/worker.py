from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from agents.models import ToolCall
from agents.tasks import carry_out_action
from tenants.postgres.functions import across_tenants


def run_actions(tenant, minutes_later=0):
    """What the sweep and a reply worker would do."""
    with tenant.scope():
        ToolCall.objects.update(due_at=F("due_at") - timedelta(minutes=minutes_later))
    for due in across_tenants("due_tool_calls", timezone.now()):
        carry_out_action(*due)


def decide(tenant, conversation_id, verb, action_id=None):
    action_id = action_id or tenant.conversation(conversation_id)["pending_action"]["id"]
    path = f"conversations/{conversation_id}/{verb}-action"
    return tenant.request("POST", path, {"action_id": action_id})


def statuses(tenant, conversation_id):
    calls = tenant.get(f"conversations/{conversation_id}/tool-calls")["results"]
    return [call["status"] for call in calls][::-1]
