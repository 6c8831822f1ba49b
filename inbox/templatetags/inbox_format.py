import functools
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.template.defaultfilters import yesno
from django.utils import dateformat, timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from lucide.templatetags.lucide import lucide

from inbox import markup
from inbox.actions.state import PREVIEW_LENGTH
from inbox.lists import search
from inbox.models import Contact, Message
from inbox.models.rules import TargetKind

register = template.Library()


def _open_link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    tokens[index].attrs |= {"target": "_blank", "rel": "noopener noreferrer nofollow"}
    return renderer.renderToken(tokens, index, options, env)


def _open_item(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """A browser would count on from the first, whatever numbers were typed."""
    if tokens[index].info:
        tokens[index].attrSet("value", tokens[index].info)
    return renderer.renderToken(tokens, index, options, env)


_markdown = markup.parser().disable("image")  # it would fetch a URL that a model chose
_markdown.add_render_rule("link_open", _open_link)
_markdown.add_render_rule("list_item_open", _open_item)

_links_only = markup.parser()
_links_only.inline.ruler.enableOnly(["text", "linkify"])
_links_only.add_render_rule("link_open", _open_link)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


@register.filter
def with_links(text: str) -> SafeString:
    """A customer's text exactly as typed, in which only addresses become links."""
    return mark_safe(_links_only.renderInline(text))


@register.filter
def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


@register.filter
def initials(name: object) -> str:
    letters = [word[0] for word in str(name).split() if word[0].isalpha()]
    return "".join(letters[:1] + letters[1:][-1:]).upper() or "#"


@register.filter(expects_localtime=True)
def day_or_time(moment: datetime) -> str:
    today = timezone.localdate()
    if moment.date() == today:
        return dateformat.format(moment, "H:i")
    if moment.year == today.year:
        return dateformat.format(moment, pgettext("date format", "M j"))
    return dateformat.format(moment, pgettext("date format", "M j, Y"))


@register.filter(expects_localtime=True)
def day_and_time(moment: datetime) -> str:
    if moment.date() == timezone.localdate():
        return day_or_time(moment)
    return f"{day_or_time(moment)}, {moment:%H:%M}"


@register.filter
def time_since(moment: datetime) -> str:
    """The page keeps it current by the same rule."""
    return _in_short(timezone.now() - moment)


@register.filter
def time_left(deadline: datetime) -> str:
    """The page keeps this current too."""
    words = _("{time} late") if has_passed(deadline) else _("{time} left")
    return words.format(time=_in_short(abs(timezone.now() - deadline)))


@register.filter
def has_passed(moment: datetime) -> bool:
    return moment <= timezone.now()


def _in_short(length: timedelta) -> str:
    minutes = max(0, length // timedelta(minutes=1))
    if minutes < 60:
        return f"{minutes} min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // (24 * 60)} d"


@register.filter
def up_to(count: int, limit: int) -> str:
    return str(count) if count < limit else f"{limit - 1}+"


@register.filter
def excerpt(text: str, words: str) -> str:
    return search.excerpt(text, words, PREVIEW_LENGTH)


@register.filter
def activity_line(message: Message) -> str:
    particulars = message.particulars or {}
    if "assignee" in particulars:
        return _("Assigned to %(assignee)s") % particulars
    if "team" in particulars:
        return _("Transferred to %(team)s") % particulars
    if "rule" in particulars:
        return _("The rule “%(rule)s” was applied") % particulars
    if "target" in particulars:
        return f"{message.get_activity_display()}: {TargetKind(particulars['target']).label}"
    if "rating" in particulars:
        return _("The customer gave %(rating)s out of 5") % particulars
    if "tool" in particulars:
        return f"{message.get_activity_display()}: {particulars['tool']}"
    if "until" in particulars:
        until = timezone.localtime(datetime.fromisoformat(particulars["until"]))
        return _("Snoozed until %(time)s") % {"time": day_and_time(until)}
    return message.get_activity_display() or message.text


@register.filter
def attribute_lines(contact: Contact) -> list[tuple[str, str]]:
    return [
        (name.replace("_", " "), str(yesno(value) if isinstance(value, bool) else value))
        for name, value in sorted(contact.attributes.items(), key=lambda pair: pair[0].casefold())
    ]


@register.simple_tag
@functools.cache
def icon(name: str) -> str:
    """Decoration beside a label, so screen readers skip it."""
    return lucide(name, size=16, aria_hidden="true", **{"class": "icon"})
