"""Recognises a page that stands in for the real one, though its status says that all is well.

Only a short page can be one, so an article about logging in or about a 404 is still imported.
"""

import re

from selectolax.lexbor import LexborHTMLParser

from retrieval.extraction.html.chrome import content_of
from tenants.lib.text import fold

LONGEST_NOTICE = 700
# What is left of a page whose content has not been loaded, or is only a form.
LONGEST_SHELL = 120
TITLE_SEPARATOR = re.compile(r"\s[-|–—·:»]\s|[:!]\s")
_PAGE = r"(?:page|pagina|product|produto|article|artigo|conteudo)"

# The whole of the main heading, or of a part of the title. Keys are outcomes.
HEADINGS = {
    "blocked": r"just a moment|um momento|attention required|access denied"
    r"|acesso (?:negado|bloqueado)"
    r"|(?:403 )?forbidden|security check|verificacao de seguranca|captcha|human verification"
    r"|are you (?:a )?(?:human|robot)|pardon our interruption|too many requests",
    "maintenance": r"(?:(?:site|loja|estamos) )?em manutencao"
    r"|(?:site )?(?:under|down for) maintenance"
    r"|maintenance mode|(?:we.ll )?be (?:right )?back(?: soon)?|voltamos (?:ja|em breve|logo)"
    r"|(?:50\d )?(?:service (?:temporarily )?unavailable|bad gateway|internal server error)"
    r"|servico (?:temporariamente )?indisponivel|database error|account suspended",
    "gone": rf"(?:(?:error? )?404\W*)?(?:{_PAGE} )?(?:not found|nao encontrad[ao])(?:\W*404)?"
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
    r"|pagina que voce (?:\w+ ){1,3}nao (?:existe|foi encontrada)|esta pagina nao existe",
    "login": r"(?:log|sign) ?in to (?:continue|(?:view|see|access) this)"
    r"|(?:login|entre) para (?:continuar|(?:ver|acessar) est[ae])",
}
LOGIN_WORDS = re.compile(r"\b(?:log ?in|sign ?in|entrar|entre|acess\w+|senha|password|conta)\b")
CHALLENGES = "#challenge-form, #challenge-running, #px-captcha, iframe[src*=captcha-delivery]"
APP_SHELLS = "#root, #app, #__next, #__nuxt, app-root"
LOADING = re.compile(r"javascript|\b(?:loading|carregando)\b")


def notice_in(markup: str, title: str, text: str) -> str:
    """The outcome that the page stands for, or "" for a real page."""
    if len(text) > LONGEST_NOTICE:
        return ""
    page, text = LexborHTMLParser(markup), " ".join(fold(text).split())
    names = [*TITLE_SEPARATOR.split(title), *(each.text() for each in page.css("h1"))]
    headings = [" ".join(fold(name).split()).strip(" .…!?") for name in names]
    if page.css_first(CHALLENGES):
        return "blocked"
    for outcome, heading in HEADINGS.items():
        is_named = any(re.fullmatch(heading, each) for each in headings)
        if is_named or re.search(PHRASES[outcome], text):
            return outcome
    if _needs_javascript(page, text):
        return "javascript"
    if _is_a_login_form(page, headings, text):
        return "login"
    return "" if text else "empty"


def _needs_javascript(page: LexborHTMLParser, text: str) -> bool:
    if len(text) > LONGEST_SHELL or not page.css_first("script:not([type$=json]), noscript"):
        return False
    is_unfilled = any(not shell.text(strip=True) for shell in page.css(APP_SHELLS))
    is_bare = not text and not page.css_first("a[href], input")
    return is_bare or is_unfilled or bool(LOADING.search(text))


def _is_a_login_form(page: LexborHTMLParser, headings: list[str], text: str) -> bool:
    """A login box in the header of every page is not in the content."""
    if not page.body or not content_of(page.body).css_first("input[type=password i]"):
        return False
    return len(text) <= LONGEST_SHELL or any(map(LOGIN_WORDS.search, headings))
