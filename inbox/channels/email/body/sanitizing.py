"""Makes a mail's HTML safe to show: it runs nothing, and tells its sender nothing."""

import re
from collections.abc import Mapping
from functools import partial
from urllib.parse import unquote

import nh3
import tinycss2

from inbox.channels.email.body.thinning import thinned

TAGS = {
    *("a", "abbr", "b", "big", "br", "cite", "code", "del", "em", "font", "i", "img", "ins"),
    *("mark", "q", "s", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "wbr"),
    *("address", "blockquote", "center", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "p"),
    *("article", "figcaption", "figure", "footer", "header", "pre", "section"),
    *("dd", "dl", "dt", "li", "ol", "ul"),
    *("caption", "col", "colgroup", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
}
DROPPED_WITH_CONTENT = {
    *("iframe", "math", "noembed", "noframes", "script", "select", "style", "svg", "template"),
    *("textarea", "title", "xml"),
}
ATTRIBUTES = {
    "*": {"align", "bgcolor", "dir", "height", "lang", "style", "valign", "width"},
    "a": {"href"},
    "font": {"color", "face", "size"},
    "img": {"alt", "src"},
    "ol": {"start", "type"},
    "table": {"border", "cellpadding", "cellspacing"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
PROPERTY = re.compile(
    r"color|background(?:-color)?|font(?:-family|-size|-style|-weight)?|display|direction"
    r"|text-(?:align|decoration|transform)|line-height|letter-spacing|white-space|vertical-align"
    r"|(?:margin|padding)(?:-top|-right|-bottom|-left)?|(?:max-|min-)?width|height|list-style-type"
    r"|border(?:-top|-right|-bottom|-left)?(?:-color|-style|-width)?"
    r"|border-(?:collapse|radius|spacing)"
)
PLAIN_TOKENS = {"dimension", "hash", "ident", "literal", "number", "percentage", "string"}
COLOUR_FUNCTIONS = {"hsl", "hsla", "rgb", "rgba"}
LONGEST_STYLE = 2000
MOST_BRACKETS = 40
LINK = re.compile(r"https?://|mailto:|tel:", re.I)
RASTER = re.compile(r"data:image/(?:png|jpe?g|gif|webp|bmp);base64,[a-z0-9+/=\s]*", re.I)


def safe_html(html: str, pictures: Mapping[str, str]) -> str:
    """`pictures` gives the URL of each attached picture, by its content id."""
    return nh3.clean(
        thinned(html),
        tags=TAGS,
        clean_content_tags=DROPPED_WITH_CONTENT,
        attributes=ATTRIBUTES,
        attribute_filter=partial(_safe_value, pictures),
        url_schemes={"cid", "data", "http", "https", "mailto", "tel"},
        link_rel="noopener noreferrer",
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


def _safe_value(pictures: Mapping[str, str], tag: str, name: str, value: str) -> str | None:
    match name:
        case "href":
            return value.strip() if LINK.match(value.strip()) else None
        case "src":
            # A browser shows the alt text of a picture that has no source.
            return _picture(value.strip(), pictures)
        case "style":
            return _safe_style(value) or None
    return value


def _picture(source: str, pictures: Mapping[str, str]) -> str | None:
    if source[:4].lower() == "cid:":
        return pictures.get(source[4:]) or pictures.get(unquote(source[4:]).strip("<>"))
    return source if RASTER.fullmatch(source) else None


def _safe_style(style: str) -> str:
    # The CSS parser recurses into brackets.
    if len(style) > LONGEST_STYLE or sum(map(style.count, "([{")) > MOST_BRACKETS:
        return ""
    return ";".join(
        f"{each.lower_name}:{tinycss2.serialize(each.value).strip()}"
        for each in tinycss2.parse_blocks_contents(style, skip_comments=True)
        if each.type == "declaration"
        and PROPERTY.fullmatch(each.lower_name)
        and all(map(_is_plain, each.value))
    )


def _is_plain(token: tinycss2.ast.Node) -> bool:
    """Only url() and other functions can fetch anything."""
    if token.type == "function":
        return token.lower_name in COLOUR_FUNCTIONS and all(map(_is_plain, token.arguments))
    return token.type in PLAIN_TOKENS or token.type == "whitespace"
