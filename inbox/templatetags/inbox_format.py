from datetime import datetime
from typing import Any

from django import template
from django.utils import dateformat, timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import pgettext
from lucide.templatetags.lucide import lucide
from markdown_it import MarkdownIt

register = template.Library()


def _open_link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    tokens[index].attrs |= {"target": "_blank", "rel": "noopener noreferrer nofollow"}
    return renderer.renderToken(tokens, index, options, env)


# An image would fetch a URL that a model chose. A reference would hide a line like "[1]: Returns".
_markdown = MarkdownIt("js-default", {"html": False, "breaks": True})
_markdown.disable(["image", "reference"])
_markdown.add_render_rule("link_open", _open_link)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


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


@register.simple_tag
def icon(name: str) -> str:
    """Decoration beside a label, so screen readers skip it."""
    return lucide(name, size=16, aria_hidden="true", **{"class": "icon"})
