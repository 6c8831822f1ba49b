"""One spelling for each page's address, and which addresses belong to a source."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import parse_qs, urljoin, urlsplit

from django.utils.translation import gettext as _
from w3lib.url import canonicalize_url

from retrieval.models import MAX_URL_LENGTH
from tenants.errors import Refused
from tenants.lib.http import PORTS

# Parameters that say who is visiting, or where from, and not what to show. One that may do either,
# such as `ref`, is kept: copies are then known by their text.
TRACKING = re.compile(
    r"(?:utm|mtm|hsa|gad)_\w+|pk_(?:campaign|kwd|keyword|source|medium|content|[cv]id)|mc_[ce]id"
    r"|_(?:ga|gl|hs\w+|pos|sid|ss|psq|fid)|(?:g|d|fb|ms|tt|tw|ys?|ir|sc)clid|[gw]braid|srsltid"
    r"|igshid|mkt_tok|referrer|phpsessid|jsessionid|session_?id|oscsid|add-to-cart",
    re.IGNORECASE,
)
PATH_SESSION = re.compile(r";jsessionid=[^/?#]*", re.IGNORECASE)
HOST = re.compile(r"[\w.-]+|[\da-f:]+", re.ASCII)
PAGE_SUFFIXES = {".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp"}
# Not worth a request, or a line among what was skipped.
ASSET = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|css|js|json|xml|rss|atom|woff2?|ttf|mp[34]|webm"
    r"|mov|avi|ogg|wav|zip|gz|bz2|xz|rar|7z|exe|dmg|apk|iso|ics)$",
    re.IGNORECASE,
)
LOGIN_PATH = re.compile(
    r"/(?:wp-)?(?:log[-_]?[io]n|sign[-_]?in|entrar|sso|auth|oauth2?|password)(?:\.\w+)?(?:/|$)",
    re.IGNORECASE,
)
# Where a login sends the visitor back to.
RETURN_PARAMETER = re.compile(
    r"next|continue|back|destination|came_from|voltar|(?:url_?)?retorno"
    r"|(?:redirect|return)_?(?:to|ur[il]|path)?",
    re.IGNORECASE,
)
# An article may have such an address too, so it counts only for a page that cannot be read.
NOTICE_PATH = re.compile(
    r"/(?:(?:minha|my)[-_]?)?(?:conta|account|cadastro|(?:em[-_])?manutencao|maintenance)"
    r"(?:\.\w+)?/?$",
    re.IGNORECASE,
)


def resolve(link: str, base: str = "") -> str | None:
    """The whole address, without its fragment. None unless it is a sound http or https one."""
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        host = (parts.hostname or "").encode("idna").decode()
        if parts.scheme not in PORTS or parts.username is not None or parts.port == 0:
            return None
    except ValueError:
        return None
    if not HOST.fullmatch(host):
        return None
    port = "" if parts.port in (None, PORTS[parts.scheme]) else f":{parts.port}"
    netloc = (f"[{host}]" if ":" in host else host) + port
    return parts._replace(netloc=netloc, fragment="").geturl()


def canonical(link: str, base: str = "") -> str | None:
    if (url := resolve(link, base)) is None:
        return None
    parts = urlsplit(url)
    pairs = [pair for pair in parts.query.split("&") if not TRACKING.fullmatch(pair.split("=")[0])]
    bare = parts._replace(path=PATH_SESSION.sub("", parts.path), query="&".join(pairs))
    try:
        url = canonicalize_url(bare.geturl())
    except ValueError:
        return None
    return url if len(url) <= MAX_URL_LENGTH else None


def typed_address(text: str) -> str:
    """As people paste it: with spaces around it, or with no https:// before it."""
    text = text.strip()
    has_scheme = re.match(r"[a-z][a-z\d+]*:(?!\d)", text, re.IGNORECASE)
    if text.isprintable() and (url := canonical(text if has_scheme else f"https://{text}")):
        return url
    message = _("Give an http or https address, with no user name or password in it.")
    raise Refused("invalid", message, "url")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def is_pdf(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(".pdf")


def is_login(url: str) -> bool:
    parts = urlsplit(url)
    leads_back = any(
        RETURN_PARAMETER.fullmatch(name) and "/" in values[0]
        for name, values in parse_qs(parts.query).items()
    )
    return leads_back or bool(LOGIN_PATH.search(parts.path))


def may_be_a_notice(url: str) -> bool:
    return bool(NOTICE_PATH.search(urlsplit(url).path))


def _host_of(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def _folder_of(url: str) -> str:
    """Without the last slash. A page such as /help/index.html stands for its folder."""
    path = urlsplit(url).path
    is_page = PurePosixPath(path).suffix.lower() in PAGE_SUFFIXES
    return path.rpartition("/")[0] if is_page else path.rstrip("/")


@dataclass(frozen=True)
class Scope:
    """The pages under an address, and the PDFs anywhere on its host."""

    root: str

    @classmethod
    def of(cls, typed: str, reached: str) -> "Scope":
        """A shop whose front page redirects to /pt/home is still wanted whole."""
        as_typed = cls(origin_of(reached) + _folder_of(typed))
        return (
            as_typed if as_typed.holds(reached) else cls(origin_of(reached) + _folder_of(reached))
        )

    def is_same_as(self, other: "Scope") -> bool:
        return self.holds(other.root) and other.holds(self.root)

    def is_on_host(self, url: str) -> bool:
        return _host_of(url) == _host_of(self.root)

    def holds(self, url: str) -> bool:
        is_under = f"{urlsplit(url).path}/".startswith(f"{urlsplit(self.root).path}/")
        return self.is_on_host(url) and is_under

    def takes(self, url: str) -> bool:
        return self.holds(url) or (self.is_on_host(url) and is_pdf(url))

    def spelling_of(self, link: str, base: str = "") -> str | None:
        """Links with and without www, or in http and https, are one page."""
        url = canonical(link, base)
        if url and self.is_on_host(url):
            url = origin_of(self.root) + url.removeprefix(origin_of(url))
        return url if url and len(url) <= MAX_URL_LENGTH else None

    def worth_noting(self, links: list[str], base: str) -> list[str]:
        """A PDF on another host is not fetched, but its absence should be explained."""
        urls = filter(None, (self.spelling_of(link, base) for link in links))
        wanted = (url for url in urls if self.holds(url) or is_pdf(url))
        return list(dict.fromkeys(url for url in wanted if not ASSET.search(urlsplit(url).path)))
