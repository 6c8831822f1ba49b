"""A reply's words as a letter. What the AI wrote gains a greeting, its sources and a closing."""

import re
from dataclasses import dataclass
from html import escape

from django.utils import translation
from django.utils.translation import gettext as _

from inbox import markup
from inbox.answers.sources import links_of, read_more
from inbox.channels.email.body import text_of
from inbox.models import Activity, Author, Kind, Message
from inbox.notices import customer_language, hello

GREETING = re.compile(
    r"\W*(?:ol[aá]|oi|prezad[oa]|car[oa] |bom dia|boa (?:tarde|noite)|hello|hi|dear|good \w+)\b",
    re.IGNORECASE,
)
AUTHOR_BLANK = re.compile(r"\{operator\}", re.IGNORECASE)
SIGNATURE_RULE = "-- "

_markdown = markup.parser()


@dataclass(frozen=True)
class Letter:
    plain: str
    html: str


def is_told_with_the_notice(message: Message) -> bool:
    """A policy that the AI quotes as it hands off. Two mails would be two answers."""
    return message.author == Author.AI and message.activity == Activity.HANDED_OFF


def is_unattended(message: Message) -> bool:
    return message.author in (Author.AI, Author.SYSTEM) and message.member_id is None


def letter_of(message: Message, signature: str) -> Letter:
    signature = _signed(signature, message)
    with translation.override(customer_language(message.conversation)):
        is_the_ais = message.author != Author.OPERATOR or message.run_id
        text = _framed(message, is_signed=bool(signature)) if is_the_ais else message.text
    html = _markdown.render(text).replace(markup.WORD_JOINER, "")
    plain = text_of(html)
    if message.about:
        plain = f"> {message.about}\n\n{plain}"
        html = f"<blockquote>{escape(message.about)}</blockquote>{html}"
    if signature:
        plain += f"\n\n{SIGNATURE_RULE}\n{signature}"
        lines = "<br>".join(map(escape, [SIGNATURE_RULE, *signature.splitlines()]))
        html += f'<p class="signature">{lines}</p>'
    return Letter(f"{plain}\n", f'<!doctype html><html><body dir="auto">{html}</body></html>')


def _signed(signature: str, message: Message) -> str:
    name = message.member.user.name if message.member else ""
    lines = (AUTHOR_BLANK.sub(lambda _blank: name, line) for line in signature.splitlines())
    return "\n".join(lines).strip()


def _framed(message: Message, *, is_signed: bool) -> str:
    conversation, told = message.conversation, [*_policy_before(message), message]
    paragraphs = [each.text for each in told]
    if not GREETING.match(paragraphs[0]):
        paragraphs.insert(0, hello(conversation.contact.name))
    cited = [
        title
        for each in told
        for title in each.citations.public().order_by("id").values_list("title", flat=True)
    ]
    if titles := [
        title for title in dict.fromkeys(cited) if f"“{title}”" not in "".join(paragraphs)
    ]:
        listed = ", ".join(f"“{markup.as_plain_text(title)}”" for title in titles)
        paragraphs.append(_("This answer is based on %(titles)s.") % {"titles": listed})
    if links := dict.fromkeys(link for each in told for link in links_of(each)):
        paragraphs.append(read_more(f"<{link}>" for link in links))
    if is_unattended(message) and message.kind != Kind.NOTICE:
        paragraphs.append(
            _("Our automatic assistant wrote this e-mail. To reach a person, reply and ask.")
        )
    team = "" if is_signed else f"\n{markup.as_plain_text(conversation.organization.name)}"
    return "\n\n".join([*paragraphs, _("Kind regards,") + team])


def _policy_before(notice: Message) -> list[Message]:
    if notice.kind != Kind.NOTICE:
        return []
    before = notice.conversation.messages.filter(id__lt=notice.pk).order_by("-id")[:1]
    return [message for message in before if is_told_with_the_notice(message)]
