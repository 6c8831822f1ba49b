"""Spells out the abbreviations of chat, which neither the models nor the documents know."""

import re

from tenants.lib.text import fold

_PAIRS = """
vc você, vcs vocês, voces vocês, pq por que, qdo quando, qnd quando, qndo quando,
qd quando, qto quanto, qnt quanto, qnto quanto, qt quanto, qtos quantos, qntos quantos,
qts quantos, qtas quantas, qntas quantas, qtd quantidade, qtde quantidade, ql qual, qq qualquer,
qlq qualquer, qlqr qualquer, oq o que, oque o que, qro quero, qria queria, tb também, tbm também,
tmb também, msm mesmo, mto muito, mt muito, mta muita, td tudo, tds todos, hj hoje, amnh amanhã,
dps depois, agr agora, ngm ninguém, cmg comigo, ctz certeza, vdd verdade, msg mensagem,
pfv por favor, pfvr por favor, obg obrigado, obgd obrigado, nd nada, ond onde, kd cadê, cm como,
cmo como, eh é, naum não, nn não, ñ não, vlr valor, pgto pagamento, pagto pagamento,
pgt pagamento, desc desconto, nf nota fiscal, nfe nota fiscal, hr hora, hrs horas,
fds fim de semana, sab sábado, tam tamanho, promo promoção, tel telefone, cel celular,
zap whatsapp, wpp whatsapp, dnv de novo, fzr fazer, qm quem, aq aqui,
pls please, plz please, thx thanks, ur your, abt about, tmrw tomorrow, wat what, wut what,
hw how, bc because, cuz because, acct account, pwd password, qty quantity, wknd weekend,
wknds weekends, shld should, cld could, wld would, ppl people, pmt payment, addr address,
b4 before, w/o without, thru through, wanna want to, pw password, yr year, yrs years
"""
_WHOLE = dict(pair.strip().split(" ", 1) for pair in _PAIRS.split(","))
# A lone letter may also be a size or part of a name, so it counts only before a word.
_LETTERS = {"q": "que", "p": "para", "p/": "para", "c/": "com", "s/": "sem", "n": "não", "u": "you"}
_LETTERS |= {"r": "are", "w/": "with", "d": "de", "c": "com"}
_ALSO_UNITS = ("cm", "mt", "qt", "tb")

_WORD = re.compile(r"(?<![\w'’@./-])(?:w/o|[pcsw]/|\w+(?![\w'’@/$-]|\.\w))")
_NAMES_A_LETTER = re.compile(r"(?:\d|tamanho|tam|size|letra|letter|tipo|type|vitamina?) $")
_WORD_FOLLOWS = re.compile(r" ?[^\W\d]")


def spell_out(text: str) -> str:
    def replacement(word: re.Match[str]) -> str:
        is_name = _NAMES_A_LETTER.search(text, max(word.start() - 12, 0), word.start())
        if word[0] in _LETTERS and not is_name and _WORD_FOLLOWS.match(text, word.end()):
            return _LETTERS[word[0]] + " " * (text[word.end()] != " ")
        typed = word[0].lower()
        if is_name and typed in _ALSO_UNITS:
            return word[0]
        return _WHOLE.get(typed) or _WHOLE.get(fold(typed)) or word[0]

    return _WORD.sub(replacement, text)
