"""An e-mail's subject is part of the question, unless it only says that there is one."""

import re

from tenants.lib.text import fold

EMPTY_WORDS = frozenset(
    """
    a o um uma de do da pelo via no na nova novo por favor ola oi bom boa dia tarde noite
    contato duvida duvidas pergunta perguntas informacao informacoes info ajuda mensagem
    formulario site loja atendimento suporte sac fale conosco cliente solicitacao consulta assunto
    sem rapida urgente importante teste enc fw fwd
    an the from for new please hello hi contact us question questions enquiry inquiry query
    information help message form website web submission shop store support customer service
    request subject quick general urgent important test need
    """.split()  # noqa: SIM905
)


def with_subject(subject: str, text: str) -> str:
    words = re.findall(r"[^\W_]+", fold(subject))
    says_more = not EMPTY_WORDS.issuperset(words) and fold(subject) not in fold(text)
    return f"{subject}\n{text}".strip() if says_more or (subject and not text) else text
