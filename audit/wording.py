"""Events in plain words. An action that is not listed is shown by its own name."""

import json
from typing import Any

from django.apps import apps
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from audit.models import Event

ACTOR_KINDS = {
    "user": _("Member"),
    "key": _("API key"),
    "ai": _("AI"),
    "system": _("System"),
    "anonymous": _("Someone not logged in"),
}
TARGETS = {
    "inbox.contact": _("Contact"),
    "inbox.conversation": _("Conversation"),
    "inbox.message": _("Message"),
}
ACTIONS = {
    "action.approved": _("Action approved"),
    "action.ended": _("Action ended"),
    "action.rejected": _("Action rejected"),
    "action.started": _("The AI started an action"),
    "audit.expired": _("Audit trail: old events expired"),
    "audit.exported": _("Audit trail exported"),
    "case.deleted": _("Test case deleted"),
    "case.run": _("Test case run"),
    "case.saved": _("Test case saved"),
    "cases.queued": _("Test cases queued"),
    "channel.broke": _("Channel stopped working"),
    "channel.changed": _("Channel changed"),
    "channel.connected": _("Channel connected"),
    "channel.disconnected": _("Channel disconnected"),
    "channel.recovered": _("Channel works again"),
    "chat_secret.removed": _("Chat’s sign-in secret removed"),
    "chat_secret.replaced": _("Chat’s sign-in secret made"),
    "contact.blocked": _("Contact blocked"),
    "contact.details_left": _("Contact left their details"),
    "contact.erased": _("Contact’s data erased"),
    "contact.exported": _("Contact’s data exported"),
    "contact.imported": _("Contact imported"),
    "contact.linked": _("Contact added by a gateway"),
    "contact.merged": _("Contacts merged"),
    "contact.renumbered": _("Contact’s number changed"),
    "contact.unblocked": _("Contact unblocked"),
    "contact.updated": _("Contact’s details changed"),
    "contacts.imported": _("Contacts imported from a file"),
    "conversation.assigned": _("Conversation assigned"),
    "conversation.handed_back": _("Conversation handed back to the AI"),
    "conversation.handed_off": _("Conversation handed off"),
    "conversation.held": _("Conversation put on legal hold"),
    "conversation.imported": _("Conversation imported"),
    "conversation.labelled": _("Conversation’s labels changed"),
    "conversation.mail_failed": _("E-mail to a chat visitor failed"),
    "conversation.mailed": _("Replies sent to a chat visitor by e-mail"),
    "conversation.prioritized": _("Conversation’s priority changed"),
    "conversation.rated": _("Conversation rated"),
    "conversation.released": _("Conversation’s legal hold lifted"),
    "conversation.reopened": _("Conversation reopened"),
    "conversation.resolved": _("Conversation resolved"),
    "conversation.restored": _("Conversation restored"),
    "conversation.rule_applied": _("Rule applied to a conversation"),
    "conversation.sent_to_people": _("Conversation sent to the team"),
    "conversation.sla_breached": _("Response target missed"),
    "conversation.signed_in": _("The customer signed in"),
    "conversation.started": _("The team wrote first"),
    "conversation.snooze_ended": _("Conversation’s snooze ended"),
    "conversation.snoozed": _("Conversation snoozed"),
    "conversation.taken_over": _("Conversation taken over"),
    "conversation.transferred": _("Conversation transferred"),
    "conversation.unassigned": _("Conversation unassigned"),
    "demo.furnished": _("Demo shop set up"),
    "demo.tools_added": _("Demo shop’s tools added"),
    "document.added": _("Document added"),
    "document.changed": _("Document changed"),
    "document.deleted": _("Document deleted"),
    "document.failed": _("Document could not be read"),
    "document.published": _("Document ready for search"),
    "document.renamed": _("Document renamed"),
    "document.replaced": _("Document replaced"),
    "draft.proposed": _("Draft proposed"),
    "draft.sent": _("Draft sent"),
    "gap.closed": _("Gap closed"),
    "gap.dismissed": _("Gap set aside"),
    "gap.filled": _("Gap given an article"),
    "gap.merged": _("Gaps merged"),
    "gap.reopened": _("Gap reopened"),
    "gap.restored": _("Gap restored"),
    "gap.split": _("Gap split"),
    "import.finished": _("Import from Chatwoot finished"),
    "import.started": _("Import from Chatwoot started"),
    "invitation.accepted": _("Invitation accepted"),
    "invitation.cancelled": _("Invitation cancelled"),
    "invitation.created": _("Invitation created"),
    "invitation.mail_failed": _("Invitation’s e-mail failed"),
    "invitation.mailed": _("Invitation sent by e-mail"),
    "key.created": _("API key created"),
    "key.revoked": _("API key revoked"),
    "knowledge.reindexed": _("Documents reindexed"),
    "label.deleted": _("Label deleted"),
    "label.saved": _("Label saved"),
    "member.added": _("Member added"),
    "member.address_confirmed": _("E-mail address confirmed"),
    "member.address_unconfirmed": _("E-mail address no longer confirmed"),
    "member.changed": _("Member’s access changed"),
    "member.deactivated": _("Member deactivated"),
    "member.language_chosen": _("Language chosen"),
    "member.logged_in": _("Login"),
    "member.logged_out": _("Logout"),
    "member.login_failed": _("Login failed"),
    "member.notifications_changed": _("Member’s notification choices changed"),
    "member.password_changed": _("Password changed"),
    "member.profile_changed": _("Profile changed"),
    "member.recovery_code_used": _("Recovery code used"),
    "member.recovery_codes_replaced": _("Recovery codes replaced"),
    "member.reset_link_created": _("Password reset link created"),
    "member.reset_link_mailed": _("Password reset link sent by e-mail"),
    "member.reset_link_used": _("Password reset link used"),
    "member.reset_mail_failed": _("Password reset link’s e-mail failed"),
    "member.workload_changed": _("Member’s availability or limits changed"),
    "member.second_factor_failed": _("Wrong second factor code"),
    "member.second_factor_replaced": _("Second factor moved to another phone"),
    "member.second_factor_reset": _("Lost second factor reset"),
    "member.second_factor_set_up": _("Second factor set up"),
    "member.second_factor_turned_off": _("Second factor turned off"),
    "message.answered": _("Message answered by the AI"),
    "message.file_read": _("Customer’s file read"),
    "message.marked_wrong": _("Message marked as wrong"),
    "message.noted": _("Private note written"),
    "message.received": _("Message received"),
    "message.replied": _("Message answered by an operator"),
    "message.retried": _("Message sent again"),
    "message.unconfirmed": _("Message’s delivery not confirmed"),
    "message.undelivered": _("Message not delivered"),
    "message.unmarked_wrong": _("Message no longer marked as wrong"),
    "organization.created": _("Organization created"),
    "organization.entered": _("Organization entered"),
    "provider_key.added": _("Provider key added"),
    "provider_key.removed": _("Provider key removed"),
    "provider_key.replaced": _("Provider key replaced"),
    "reply.suggested": _("Reply suggested"),
    "retention.archived": _("Retention archived conversations"),
    "retention.deleted": _("Retention deleted conversations"),
    "retention.swept": _("Retention applied"),
    "rule.deleted": _("Rule deleted"),
    "rule.saved": _("Rule saved"),
    "saved_reply.deleted": _("Saved reply deleted"),
    "saved_reply.saved": _("Saved reply saved"),
    "settings.changed": _("Settings changed"),
    "site.created": _("Site created"),
    "site.renamed": _("Site renamed"),
    "tool.changed": _("Tool changed"),
    "tool.created": _("Tool added"),
    "tool.deleted": _("Tool deleted"),
    "tool.looked_up": _("Look-up run by an operator"),
    "tool.tried": _("Tool tried"),
    "tool_server.changed": _("MCP server changed"),
    "tool_server.created": _("MCP server connected"),
    "tool_server.deleted": _("MCP server deleted"),
    "sla.deleted": _("Response target deleted"),
    "sla.saved": _("Response target saved"),
    "team.deleted": _("Team deleted"),
    "team.members_changed": _("Team’s members changed"),
    "team.saved": _("Team saved"),
    "webhook.changed": _("Webhook changed"),
    "webhook.created": _("Webhook created"),
    "webhook.deleted": _("Webhook deleted"),
    "webhook.resent": _("Webhook delivery sent again"),
    "webhook.secret_replaced": _("Webhook’s secret replaced"),
}


def actor_name(event: Event) -> str:
    kind = ACTOR_KINDS.get(event.actor_kind, event.actor_kind)
    return f"{kind} #{event.actor_id}" if event.actor_id else str(kind)


def target_name(target_type: str, target_id: int) -> str:
    names = {model._meta.label_lower: model._meta.verbose_name for model in apps.get_models()}
    return f"{capfirst(str((names | TARGETS).get(target_type) or target_type))} #{target_id}"


def details(event: Event) -> list[tuple[str, str]]:
    data = dict(event.data)
    changes = data.pop("changes", {})
    return [(name, _describe(value)) for name, value in (changes | data).items()]


def _describe(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"old", "new"}:
        return f"{_describe(value['old'])} → {_describe(value['new'])}"
    return json.dumps(value, ensure_ascii=False)
