"""Recognises a page that stands in for the real one, though its status says that all is well.

Words count only on a short page, so an article about logging in or about a 404 is still imported.
"""

import math
import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from retrieval.extraction.html.chrome import content_of
from retrieval.extraction.html.navigation import text_size
from tenants.lib.text import fold

LONGEST_NOTICE = 700
# What is left of a page whose content has not been loaded, or is only a form.
LONGEST_SHELL = 120
TITLE_SEPARATOR = re.compile(r"\s[-|–—·:»]\s|[:!]\s")
_PAGE = r"(?:page|pagina|product|produto|article|artigo|conteudo)"
_SITE = r"(?:(?:the|this|our|est[ae]|noss[ao]|[ao]) )?(?:(?:web)?site|store|shop|page|loja|pagina)"
_FOR_NOW = r"(?:(?:is|esta|currently|temporarily|temporariamente) )*"
INTERJECTION = re.compile(r"^(?:w?h?o+ps|opa|sorry|desculpe|atencao)\W+")

# The whole of the main heading, or of a part of the title. Keys are outcomes.
HEADINGS = {
    "blocked": r"just a moment|um momento|attention required|access denied"
    r"|acesso (?:negado|bloqueado)"
    r"|(?:403 )?forbidden|security check|verificacao de seguranca|captcha|human verification"
    r"|are you (?:a )?(?:human|robot)|pardon our interruption|too many requests",
    "maintenance": rf"(?:(?:{_SITE}|sistema|estamos|we.{{1,2}}re) )?{_FOR_NOW}"
    r"(?:em (?:manutencao|construcao)|fora do ar|(?:under\w*|(?:down|closed) for) maintenance"
    r"|under construction)"
    rf"|{_SITE} {_FOR_NOW}(?:indisponivel|unavailable|offline|maintenance)"
    r"|(?:scheduled|planned) maintenance|maintenance in progress|something went wrong"
    r"|manutencao (?:programada|agendada|em andamento|d[oa] (?:site|loja))|algo deu errado"
    r"|maintenance mode|(?:we.ll )?be (?:right )?back(?: soon)?|voltamos (?:ja|em breve|logo)"
    r"|(?:50\d )?(?:service (?:temporarily )?unavailable|bad gateway|internal server error)"
    r"|servico (?:temporariamente )?indisponivel|database error|account suspended",
    "gone": rf"(?:(?:error? )?404\W*)?(?:(?:the|this|that|ess?t?[ae]|[ao]) )?(?:{_PAGE} )?"
    r"(?:(?:was )?not found|(?:can.?t|(?:can|could) ?n.t) be found|does ?n.t exist|no longer exists"
    r"|nao (?:foi |pode ser )?encontrad[ao]|nao existe(?: mais)?)(?:\W*404)?"
    r"|(?:error? )?404(?: error)?|pagina inexistente",
    "login": r"(?:login|sign.in|authentication) required|(?:acesso|area) restrit[ao]",
}
# Anywhere in the text.
PHRASES = {
    "blocked": r"checking (?:your browser|if the site connection)"
    r"|javascript and cookies to continue"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human|verificando (?:o )?seu navegador"
    r"|(?:confirme|verifique|verificando) (?:que|se) voce (?:e (?:um )?humano|nao e um robo)",
    "maintenance": r"error establishing a database connection|briefly unavailable for scheduled"
    r"|(?:site|loja) (?:esta )?(?:temporariamente )?em manutencao"
    r"|(?:site|store|we) (?:is|are) (?:currently |temporarily )?(?:down for|under\w*) maintenance",
    "gone": r"page (?:that )?you.{0,25}(?:looking for|requested) "
    r"(?:does ?n.t exist|(?:was|could) not)"
    r"|pagina que voce (?:\w+ ){1,3}nao (?:existe|foi encontrada)|esta pagina nao existe"
    r"|nao (?:encontramos|conseguimos encontrar) (?:(?:a|es[st]a) pagina|o que .{0,15}procur)"
    r"|we (?:can.?t|(?:can|could) ?n.t) (?:seem to )?find "
    r"(?:th\w+ page|what you.{1,5} looking for)",
    "login": r"(?:log|sign) ?in to (?:continue|(?:view|see|access) this)"
    r"|(?:login|entre) para (?:continuar|(?:ver|acessar) est[ae])",
}
LOGIN_WORDS = re.compile(r"\b(?:log ?in|sign ?in|entrar|entre|acess\w+|senha|password|conta)\b")
# A heading such as "My account" or "Entre ou cadastre-se", which no article has.
ACCOUNT_HEADING = re.compile(
    r"(?:(?:log ?in|sign ?(?:in|up)|register|create|account|customer|my|your|an?|to|or|and"
    r"|entrar|entre|acess(?:ar|e|o)|faca|fazer|cadastr(?:o|ar|e-se)|criar|identifi(?:cacao|que-se)"
    r"|conta|area|cliente|minha|su[ae]|seu|na|do|ou|e)\b\W*)+"
)
PASSWORD = "input[type=password i]"
CHALLENGES = "#challenge-form, #challenge-running, #px-captcha, iframe[src*=captcha-delivery]"
APP_SHELLS = "#root, #app, #__next, #__nuxt, app-root, #___gatsby, #q-app, main, [role=main]"
LOADING = re.compile(r"javascript|\b(?:loading|carregando)\b")


def notice_in(markup: str, title: str, text: str) -> str:
    """The outcome that the page stands for, or "" for a real page."""
    page, is_short = LexborHTMLParser(markup), len(text) <= LONGEST_NOTICE
    names = [*TITLE_SEPARATOR.split(title), *(each.text() for each in page.css("h1"))]
    headings = [INTERJECTION.sub("", _plain(name)).strip(" .…!?") for name in names]
    if is_short and (outcome := _announced(page, headings, _plain(text))):
        return outcome
    if _needs_javascript(page, text):
        return "javascript"
    is_for_login = (
        len(text) <= LONGEST_SHELL
        or any(map(ACCOUNT_HEADING.fullmatch, headings))
        or (is_short and any(map(LOGIN_WORDS.search, headings)))
    )
    if is_for_login and asks_for_password(page):
        return "login"
    return "" if text else "empty"


def asks_for_password(page: LexborHTMLParser) -> bool:
    """A login box in the header of every page is not in the content."""
    body = page.clone().body if page.css_first(PASSWORD) else None
    return bool(body and content_of(body).css_first(PASSWORD))


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def _announced(page: LexborHTMLParser, headings: list[str], text: str) -> str:
    if page.css_first(CHALLENGES):
        return "blocked"
    for outcome, heading in HEADINGS.items():
        is_named = any(re.fullmatch(heading, each) for each in headings)
        if is_named or re.search(PHRASES[outcome], text):
            return outcome
    return ""


def _needs_javascript(page: LexborHTMLParser, text: str) -> bool:
    if not page.css_first("script:not([type$=json]), noscript"):
        return False
    is_bare = not text and not page.css_first("a[href], input")
    if is_bare or (len(text) <= LONGEST_SHELL and LOADING.search(fold(text))):
        return True
    body = page.clone().body if any(map(_is_unfilled, page.css(APP_SHELLS))) else None
    if body is None:
        return False
    # Around an empty shell, a footer is no content, even if it is all the text there is.
    rest = content_of(body, largest_share=math.inf)
    return text_size(rest) <= (LONGEST_SHELL if rest.css_first("h1, h2") else LONGEST_NOTICE)


def _is_unfilled(shell: LexborNode) -> bool:
    text = shell.text(strip=True)
    if text:
        return len(text) <= LONGEST_SHELL and bool(LOADING.search(fold(text)))
    is_main = shell.tag == "main" or shell.attrs.get("role") == "main"
    return not (is_main and shell.css_first("img, video, iframe, input"))
