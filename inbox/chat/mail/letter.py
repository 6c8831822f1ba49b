"""The address may be a stranger's, so the mail has the replies alone and opens nothing."""

from collections.abc import Iterator, Sequence

from django.conf import settings
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inbox.answers.titles import titles_kept_from, without_titles
from inbox.chat.feed import first_name_of_author, public_on
from inbox.chat.mail.allowances import is_by_ai_alone
from inbox.chat.mail.echoes import without_echoes
from inbox.contacts.chat_threads import SIGNED_IN, addresses_in
from inbox.models import Author, Citation, Conversation, Message
from inbox.notices import customer_language
from tenants.lib import mail

# More than the agent reads, and so all that it could repeat.
MESSAGES_CHECKED_FOR_ECHOES = 100


def recipient_of(conversation: Conversation) -> str:
    return addresses_in(conversation.contact, conversation.thread_id).get("email", "")


def letter_with(conversation: Conversation, replies: Sequence[Message]) -> mail.Letter:
    withheld, site = titles_kept_from(conversation.contact), {"site": conversation.site.name}
    with translation.override(customer_language(conversation)):
        paragraphs = [_("%(site)s replied in the chat while you were away.") % site]
        for reply in replies:
            paragraphs += _paragraphs_of(reply, conversation, withheld)
        paragraphs.append(_closing(conversation))
        subject = _("You have a reply in the chat")
    return mail.Letter(recipient_of(conversation), subject, paragraphs)


def _paragraphs_of(reply: Message, conversation: Conversation, withheld: set[str]) -> Iterator[str]:
    if reply.author == Author.AI:
        author = conversation.organization.agent_label
    else:
        author = " · ".join(filter(None, [first_name_of_author(reply), _("Team")]))
    text = without_titles(reply.text, withheld)
    if is_by_ai_alone(reply):
        text = _without_echoes(text, reply, conversation)
    yield f"{author}:\n{text}".rstrip()
    cited = public_on(conversation.site, Citation.objects.filter(message=reply).order_by("id"))
    if titles := dict.fromkeys(cited.values_list("title", flat=True)):
        yield f"{_('Sources')}: {'; '.join(titles)}"
    if count := reply.attachments.count():
        yield ngettext(
            "%(count)d file is waiting for you in the chat.",
            "%(count)d files are waiting for you in the chat.",
            count,
        ) % {"count": count}


def _without_echoes(text: str, reply: Message, conversation: Conversation) -> str:
    said = conversation.messages.filter(author=Author.CUSTOMER, id__lt=reply.pk).order_by("-id")
    theirs = said.values_list("text", flat=True)[:MESSAGES_CHECKED_FOR_ECHOES]
    ours = [conversation.organization.agent_instructions, conversation.site.name]
    ours += [choice["label"] for choice in reply.choices]
    for citation in reply.citations.all():
        ours += [citation.title, citation.section, citation.passage]
    return without_echoes(text, theirs=[conversation.contact.name, *theirs], ours=ours)


def _closing(conversation: Conversation) -> str:
    organization = conversation.organization
    is_signed_in = conversation.thread_id == SIGNED_IN
    if is_signed_in:
        lines = ["-- ", _("To answer, sign in on our website and open the chat.")]
    else:
        lines = ["-- ", _("To answer, open the chat in the browser where you wrote.")]
    # An embedded chat remembers its visitor under the website's address, and not under ours.
    if settings.PUBLIC_URL and organization.chat_enabled and not organization.chat_origins:
        query = {"site": conversation.site.slug}
        lines.append(mail.link_to(reverse("chat", args=[organization.slug], query=query)))
    lines.append(_("An answer to this e-mail does not reach the chat."))
    if not is_signed_in or conversation.contact.left_in_chat.get(SIGNED_IN):
        lines.append(
            _("This address was typed into the chat. If that was not you, ignore this message.")
        )
    return "\n".join(lines)
