"""What an organization sees until its first customer has written."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from audit.models import AIInteraction
from inbox.models import ChannelAccount
from retrieval.models import Document, Source
from tenants.models import ApiKey, Member, Role


@dataclass(frozen=True)
class Step:
    title: str
    help: str
    url: str
    is_done: bool
    asks_for_address: bool = False


def first_steps(member: Member) -> list[Step]:
    organization = member.organization
    ours = {"organization": organization}
    has_a_channel = (
        organization.chat_enabled
        or ChannelAccount.objects.visible_to(member).exists()
        or ApiKey.objects.filter(**ours, role=Role.CLIENT, revoked_at=None).exists()
    )
    has_knowledge = Document.objects.visible_to(member).filter(live__isnull=False).exists()
    has_a_website = Source.objects.visible_to(member).exists()
    return [
        Step(
            _("Paste your shop’s address"),
            _("The AI answers only from your website’s pages and the documents that you add."),
            reverse(f"admin:retrieval_source_{'changelist' if has_a_website else 'add'}"),
            has_knowledge,
            asks_for_address=not has_knowledge,
        ),
        Step(
            _("Ask the AI a question"),
            _("See how it would answer, with no customer involved."),
            reverse("playground"),
            AIInteraction.objects.filter(**ours).exists(),
        ),
        Step(
            _("Invite your team"),
            _("They take over when the AI cannot help."),
            reverse("admin:tenants_invitation_add"),
            Member.objects.filter(**ours, is_active=True).count() > 1,
        ),
        Step(
            _("Give customers a way to write"),
            _("Turn on the chat, connect WhatsApp or a mailbox, or create a client key."),
            reverse("admin:tenants_organization_changelist"),
            has_a_channel,
        ),
        Step(
            _("Receive the first message"),
            _("This page then becomes your dashboard."),
            reverse("chat", args=[organization.slug])
            if organization.chat_enabled
            else reverse("inbox"),
            False,
        ),
    ]
