"""Puts real ids and names into generated requests, so that routes are reached past their 404s."""

import re
from collections import Counter

from schemathesis.core.parameters import ParameterLocation

from agents.models import Tool, ToolServer
from retrieval.models import Source
from tests.api import RETURNS
from tests.inbox.whatsapp.number import ANA, Number
from tests.standins.whatsapp import GraphError, template
from tests.tenants.routes import MARK, furnish

EVERY_CLASSIFICATION = ["public", "internal", "confidential", "restricted"]
LEFT_AS_GENERATED = 4  # one request in so many, of each operation
# Private addresses are not allowed in tests, so nothing is sent even here.
LOOPBACK_URL = "http://127.0.0.1/hook"
QUESTION = "Posso devolver um produto?"


class Seeds:
    def __init__(self, tenant, meta):
        self.tenant, self.calls = tenant, Counter()
        ids = furnish(tenant)
        tenant.patch(f"webhooks/{ids['webhook']}", url=LOOPBACK_URL)
        with tenant.scope():
            for model in (Source, Tool, ToolServer):
                model.objects.update(url=LOOPBACK_URL)
        tenant.learn(*RETURNS)
        # By the segment of the path that comes before the id.
        self.ids = {
            "attachments": ids["attachment"],
            "channels": ids["channelaccount"],
            "contacts": ids["contact"],
            "conversations": ids["conversation"],
            "deliveries": ids["dispatch"],
            "documents": ids["document"],
            "gaps": ids["gap"],
            "members": ids["member"],
            "messages": ids["message"],
            "rules": ids["rule"],
            "runs": ids["run"],
            "saved-replies": ids["savedreply"],
            "saved-views": ids["savedview"],
            "slas": ids["responsetarget"],
            "sources": ids["source"],
            "teams": ids["team"],
            "tool-servers": ids["toolserver"],
            "tools": ids["tool"],
            "webhooks": ids["webhook"],
        }
        self.names = {
            "site": "default",
            "sites": ["default"],
            "label": MARK,
            "labels": [MARK],
            "add_labels": [MARK],
            "remove_labels": [MARK],
            "assignee_id": ids["member"],
            "member_ids": [ids["member"]],
            "saved_reply_id": ids["savedreply"],
            "team_id": ids["team"],
            "then": {"team_id": ids["team"]},
            "ids": [ids["conversation"]],
            "url": LOOPBACK_URL,
        }
        self.spares = self._spares(meta)
        self.ids_by_ending = self._on_whatsapp(meta) | self._with_draft()

    def key_of(self, role):
        """A key that no generated request can revoke, since `keys` is only given the spare's id."""
        return self.tenant.with_key(role, classifications=EVERY_CLASSIFICATION).key

    def fill_in(self, case):
        self.calls[case.operation.label] += 1
        revokes = case.path.endswith("/keys/{id}")
        if self.calls[case.operation.label] % LEFT_AS_GENERATED == 0 and not revokes:
            return
        ending = case.path.rpartition("/")[2]
        ids = self.ids | self.ids_by_ending.get(ending, {})
        ids |= self.spares if case.method == "DELETE" or revokes else {}
        names = self.names | ids.get("names", {})
        if revokes or not _needs_its_own_path(case):
            parameters = re.findall(r"([\w-]+)/\{(\w+)\}", case.path)
            case.path_parameters = {name: ids[kind] for kind, name in parameters}
        if case.meta.generation.mode.is_negative:  # its fault may be in one of these values
            return
        case.query = _with(names, case.query)
        if case.media_type == "application/json" and isinstance(case.body, dict):
            case.body = _with(names, case.body)

    def _spares(self, meta):
        """What DELETE gets, so that the other routes keep theirs."""
        post, conversation = self.tenant.post, self.tenant.say("oi", "spare")
        meta.numbers.add("2")
        return {
            "channels": post("channels", **meta.credentials(phone_number_id="2"))["id"],
            "contacts": self.tenant.conversation(conversation)["contact"]["id"],
            "documents": post("documents", title="spare", text="spare")["id"],
            "keys": post("keys", name="spare", role="client")["id"],
            "rules": post("rules", name="spare", when="created", then={"priority": "low"})["id"],
            "saved-replies": post("saved-replies", shortcut="spare", text="spare")["id"],
            "slas": post("slas", name="spare", resolution_seconds=60)["id"],
            "teams": post("teams", name="spare")["id"],
            "webhooks": post("webhooks", url=LOOPBACK_URL, events=["conversation.resolved"])["id"],
        }

    def _on_whatsapp(self, meta):
        meta.templates = [template("resume", "May we go on?")]
        number = Number(self.tenant, meta)
        conversation = number.hear(ANA.says("oi"))
        meta.script += [GraphError(131026)]
        number.reply(conversation, "Olá")
        failed = self.tenant.messages(conversation, "operator")[0]["id"]
        names = {"name": "resume", "language": "en_US"}
        ids = {"conversations": conversation, "messages": failed, "names": names}
        return dict.fromkeys(["retry", "templates", "send-template"], ids)

    def _with_draft(self):
        self.tenant.configure(agent_mode="draft")
        conversation = self.tenant.ask(QUESTION, "drafted")
        names = {"draft_id": self.tenant.conversation(conversation)["draft"]["id"]}
        ids = {"conversations": conversation, "names": names}
        return dict.fromkeys(["send-draft", "suggest"], ids)


def _needs_its_own_path(case):
    """A stateful step follows the ids it was given, and a bad id may be a request's only fault."""
    path = case.meta.components.get(ParameterLocation.PATH)
    return case.meta.phase.name == "stateful" or bool(path and path.mode.is_negative)


def _with(names, generated):
    return {name: names.get(name, value) for name, value in (generated or {}).items()}
