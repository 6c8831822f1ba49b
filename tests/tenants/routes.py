"""What the walk in test_routes.py needs to know. A route that is missing here fails it."""

import json

from django.core.files.base import ContentFile
from django.utils import timezone

from agents.models import Case, Gap, Question, Run, Tool, ToolServer
from inbox.models import (
    Attachment,
    ChannelAccount,
    Dispatch,
    Label,
    Message,
    SavedReply,
    SavedReplyFile,
    SavedView,
    Webhook,
)
from retrieval.models import Source
from tenants.access import find_member
from tenants.accounts.links import invite
from tenants.lib.secrets import encrypt
from tenants.models import Logo, Outage, User
from tests.tenants.people import hire

# Every name and text of the walked organization has MARK; those of its site `default`, SITE_MARK.
MARK = "zqmark"
SITE_MARK = f"{MARK}-site"

# Walked in this order, so what deletes an object comes after what needs it.
# Method, route, and the least role that may use it. Names in braces are keys of `furnish`.
API_ROUTES = [
    ("POST", "messages", "client"),
    ("GET", "conversations", "client"),
    ("GET", "conversations/{conversation}", "client"),
    ("GET", "conversations/{conversation}/messages", "client"),
    ("POST", "rag/query", "client"),
    ("GET", "sites", "client"),
    ("GET", "attachments/{attachment}", "client"),
    ("GET", "members", "operator"),
    ("GET", "members/{member}", "operator"),
    ("PATCH", "members/{member}", "admin"),
    ("GET", "members/{member}/notifications", "admin"),
    ("GET", "members/{member}/notification-choices", "admin"),
    ("PATCH", "members/{member}/notification-choices", "admin"),
    ("GET", "teams", "operator"),
    ("POST", "teams", "admin"),
    ("GET", "teams/{team}", "operator"),
    ("PATCH", "teams/{team}", "admin"),
    ("GET", "outages", "admin"),
    ("GET", "rules", "admin"),
    ("POST", "rules", "admin"),
    ("GET", "rules/{rule}", "admin"),
    ("PATCH", "rules/{rule}", "admin"),
    ("DELETE", "rules/{rule}", "admin"),
    ("DELETE", "teams/{team}", "admin"),
    ("GET", "slas", "admin"),
    ("POST", "slas", "admin"),
    ("GET", "slas/{responsetarget}", "admin"),
    ("PATCH", "slas/{responsetarget}", "admin"),
    ("DELETE", "slas/{responsetarget}", "admin"),
    ("GET", "labels", "operator"),
    ("GET", "saved-replies", "operator"),
    ("POST", "saved-replies", "admin"),
    ("GET", "saved-replies/{savedreply}", "operator"),
    ("GET", "saved-replies/{savedreply}/file", "operator"),
    ("PATCH", "saved-replies/{savedreply}", "admin"),
    ("DELETE", "saved-replies/{savedreply}", "admin"),
    ("GET", "saved-views", "operator"),
    ("POST", "saved-views", "admin"),
    ("GET", "saved-views/{savedview}", "operator"),
    ("PATCH", "saved-views/{savedview}", "admin"),
    ("DELETE", "saved-views/{savedview}", "admin"),
    ("GET", "conversations/{conversation}/transcript", "client"),
    ("POST", "conversations/{conversation}/send-saved-reply", "operator"),
    ("GET", "conversations/counts", "operator"),
    ("POST", "conversations/bulk", "operator"),
    ("PATCH", "conversations/{conversation}", "operator"),
    ("POST", "conversations/{conversation}/messages", "operator"),
    ("POST", "conversations/{conversation}/send-draft", "operator"),
    ("GET", "conversations/{conversation}/look-ups", "operator"),
    ("GET", "conversations/{conversation}/tool-calls", "operator"),
    ("POST", "conversations/{conversation}/tool-calls", "operator"),
    ("POST", "conversations/{conversation}/approve-action", "operator"),
    ("POST", "conversations/{conversation}/reject-action", "operator"),
    ("POST", "conversations/{conversation}/transfer", "operator"),
    ("POST", "conversations/{conversation}/take-over", "operator"),
    ("POST", "conversations/{conversation}/hand-back", "operator"),
    ("POST", "conversations/{conversation}/resolve", "operator"),
    ("POST", "conversations/{conversation}/reopen", "operator"),
    ("POST", "conversations/{conversation}/suggest", "operator"),
    ("GET", "runs/{run}", "operator"),
    ("POST", "conversations/hand-back-failed", "operator"),
    ("POST", "conversations/{conversation}/messages/{message}/retry", "operator"),
    ("GET", "conversations/{conversation}/templates", "operator"),
    ("POST", "conversations/{conversation}/send-template", "operator"),
    ("POST", "messages/{message}/wrong", "operator"),
    ("DELETE", "messages/{message}/wrong", "operator"),
    ("POST", "contacts/{contact}/block", "operator"),
    ("POST", "contacts/{contact}/unblock", "operator"),
    ("PATCH", "contacts/{contact}", "operator"),
    ("POST", "contacts/{contact}/merge", "operator"),
    ("GET", "contacts/{contact}/duplicates", "operator"),
    ("GET", "contacts/{contact}/channels", "operator"),
    ("POST", "conversations", "operator"),
    ("GET", "chat-secret", "admin"),
    ("POST", "chat-secret", "admin"),
    ("DELETE", "chat-secret", "admin"),
    ("GET", "gaps", "admin"),
    ("GET", "gaps/{gap}", "admin"),
    ("POST", "gaps/{gap}/link", "admin"),
    ("POST", "gaps/{gap}/merge", "admin"),
    ("GET", "documents", "admin"),
    ("POST", "documents", "admin"),
    ("GET", "documents/{document}", "admin"),
    ("PATCH", "documents/{document}", "admin"),
    ("GET", "documents/{document}/versions", "admin"),
    ("DELETE", "documents/{document}/versions", "admin"),
    ("GET", "documents/{document}/file", "admin"),
    ("DELETE", "documents/{document}", "admin"),
    ("GET", "sources", "admin"),
    ("POST", "sources", "admin"),
    ("GET", "sources/{source}", "admin"),
    ("PATCH", "sources/{source}", "admin"),
    ("POST", "sources/{source}/sync", "admin"),
    ("POST", "sources/{source}/restore", "admin"),
    ("GET", "sources/{source}/skipped", "admin"),
    ("DELETE", "sources/{source}", "admin"),
    ("GET", "keys", "admin"),
    ("POST", "keys", "admin"),
    ("DELETE", "keys/{apikey}", "admin"),
    ("GET", "webhooks", "admin"),
    ("POST", "webhooks", "admin"),
    ("GET", "webhooks/{webhook}", "admin"),
    ("PATCH", "webhooks/{webhook}", "admin"),
    ("POST", "webhooks/{webhook}/replace-secret", "admin"),
    ("GET", "webhooks/{webhook}/deliveries", "admin"),
    ("POST", "webhooks/{webhook}/deliveries/{dispatch}/resend", "admin"),
    ("DELETE", "webhooks/{webhook}", "admin"),
    ("GET", "tools", "admin"),
    ("POST", "tools", "admin"),
    ("GET", "tools/{tool}", "admin"),
    ("PATCH", "tools/{tool}", "admin"),
    ("POST", "tools/{tool}/try", "admin"),
    ("DELETE", "tools/{tool}", "admin"),
    ("GET", "tool-servers", "admin"),
    ("POST", "tool-servers", "admin"),
    ("GET", "tool-servers/{toolserver}", "admin"),
    ("PATCH", "tool-servers/{toolserver}", "admin"),
    ("DELETE", "tool-servers/{toolserver}", "admin"),
    ("GET", "channels", "admin"),
    ("POST", "channels", "admin"),
    ("GET", "channels/{channelaccount}", "admin"),
    ("PATCH", "channels/{channelaccount}", "admin"),
    ("DELETE", "channels/{channelaccount}", "admin"),
    ("POST", "sites", "admin"),
    *[("GET", f"reports/{by}", "admin") for by in ("operators", "teams", "labels", "channels")],
    ("GET", "logo", "admin"),
    ("POST", "logo", "admin"),
    ("DELETE", "logo", "admin"),
    ("GET", "reports/ratings", "admin"),
    ("GET", "models", "admin"),
    ("GET", "settings", "admin"),
    ("PATCH", "settings", "admin"),
    ("POST", "conversations/{conversation}/legal-hold", "admin"),
    ("DELETE", "conversations/{conversation}/legal-hold", "admin"),
    ("POST", "conversations/{conversation}/restore", "admin"),
    ("POST", "contacts/import", "admin"),
    ("GET", "contacts", "admin"),
    ("GET", "contacts/{contact}", "admin"),
    ("GET", "contacts/{contact}/export", "admin"),
    ("DELETE", "attachments/{attachment}", "operator"),
    ("DELETE", "conversations/{conversation}/messages/{message}", "operator"),
    ("DELETE", "contacts/{contact}", "admin"),
]
# Enough for every route to get as far as looking its object up.
API_BODY = {"text": "x", "draft_id": 1}

# Admin routes are found in the URLconf. Under /admin/APP/MODEL/ an id is that model's; any other
# route with an id is listed here by its URL name, with the key of `furnish` that fills it.
ADMIN_IDS = {}


def furnish(tenant):
    """Makes one of everything that a route can name, and returns the ids by model name."""
    organization, ids = tenant.organization, {"organization": tenant.organization.pk}
    ids["document"] = tenant.learn(SITE_MARK, f"Trocas em 30 dias. {SITE_MARK}", site="default")
    ids["conversation"] = tenant.ask(f"oi {SITE_MARK}", {"external_id": "x", "name": SITE_MARK})
    ids["contact"] = tenant.conversation(ids["conversation"])["contact"]["id"]
    ids["apikey"] = tenant.post("keys", name=SITE_MARK, role="client", sites=["default"])["id"]
    ids["member"] = hire(tenant, SITE_MARK, sites=["default"]).pk
    ids["team"] = tenant.post("teams", name=MARK, member_ids=[ids["member"]])["id"]
    of_the_site = {"name": SITE_MARK, "if": {"site": "default"}}
    ids["rule"] = tenant.post("rules", **of_the_site, when="created", then={"priority": "high"})[
        "id"
    ]
    ids["responsetarget"] = tenant.post("slas", **of_the_site, resolution_seconds=60)["id"]
    User.objects.filter(id=tenant.admin.pk).update(name=MARK)
    with tenant.scope():
        type(organization).objects.update(name=MARK)
        organization.site_set.update(name=SITE_MARK)
        site = organization.site_set.get()
        rights = {"role": "operator", "site_ids": [site.pk]}
        own = {"organization": organization}
        answer = Message.objects.get(author="ai")
        file = ContentFile(SITE_MARK.encode(), name="a.txt")
        rows = [
            site,
            answer,
            Attachment.objects.create(**own, message=answer, file=file, name="a.txt", size=1),
            _gap_of(Message.objects.get(author="customer"), site),
            *_outbox_rows(answer, site),
            Run.objects.get(),
            invite(f"{SITE_MARK}@example.org", rights, by=find_member(tenant.admin))[0],
            Case.objects.create(**own, site=site, name=SITE_MARK, transcript="oi"),
            *_tool_rows(site),
            Source.objects.create(**own, site=site, url=f"https://{SITE_MARK}.invalid/"),
            Label.objects.create(**own, name=MARK),
            Outage.objects.create(**own, kind="channel", name=SITE_MARK, retry_at=timezone.now()),
            Logo.objects.create(**own, content=MARK.encode(), content_type="image/png"),
            reply := SavedReply.objects.create(**own, shortcut=MARK, text=MARK),
            SavedReplyFile.objects.create(**own, reply=reply, file=file, name="a.txt", size=1),
            SavedView.objects.create(**own, name=MARK, filters={"view": "open"}),
        ]
    return ids | {row._meta.model_name: row.pk for row in rows}


def _gap_of(message, site):
    gap = Gap.objects.create(organization=site.organization, site=site)
    Question.objects.create(
        organization=site.organization,
        conversation=message.conversation,
        message=message,
        through=message.pk,
        asked_at=message.sent_at,
        text=SITE_MARK,
        embedding_model=site.organization.embedding_model,
        vector=[1.0] * 384,
        gap=gap,
    )
    return gap


def _tool_rows(site):
    """Nothing is sent: the tool is a write, and a server that is turned off is not asked."""
    own = {"organization": site.organization, "site": site, "url": f"https://{SITE_MARK}.invalid/"}
    return (
        Tool.objects.create(**own, name=SITE_MARK, description=SITE_MARK, method="POST"),
        ToolServer.objects.create(**own, name=SITE_MARK, is_active=False),
    )


def _outbox_rows(message, site):
    """No worker runs in these tests, so nothing is ever sent to them."""
    own = {"organization": site.organization}
    webhook = Webhook.objects.create(
        **own,
        url=f"https://{SITE_MARK}.invalid/",
        events=[],
        sealed_secret=encrypt("unused"),
        site_ids=[site.pk],
        classifications=["public"],
    )
    dispatch = Dispatch.objects.create(**own, webhook=webhook, conversation=message.conversation)
    secrets = json.dumps(dict.fromkeys(["access_token", "app_secret", "verify_token"], "secret"))
    number = {"kind": "whatsapp", "external_id": "1", "sealed_secrets": encrypt(secrets)}
    account = ChannelAccount.objects.create(**own, **number, site=site, address=SITE_MARK)
    return webhook, dispatch, account
