"""Whether a reply tells the customer, in Portuguese or English, that a person is being called.

A promise is the assistant passing the conversation on, the assistant fetching someone, or someone
being about to write. It does not count when it is denied, offered, or waits on a condition.
"""

import re

from tenants.lib.text import fold


def _any(words: str) -> str:
    """Patterns between spaces, in which "~" is a space."""
    return "(?:" + "|".join(words.split()).replace("~", " ") + ")"


def _words(most: int, other_than: str) -> str:
    return rf"(?: (?!{other_than}\b)[\w'#-]+){{0,{most}}}?"


_PERSON = _any("""
    atendentes? humanos? pessoas? alguem colegas? especialistas? agentes? operador\\w* consultor\\w*
    vendedor\\w* supervisor\\w* gerente gerencia responsave\\w+ analistas? representantes? equipe
    time setor departamento suporte atendimento pessoal financeiro sac area
    humans? person people someone somebody colleagues? team teammates? staff agents? operators?
    specialists? representatives? reps? advis[eo]rs? managers? supervisors? support department
    customer~(?:service|care) billing sales
""")
_WHICH = _any("""
    o a os as um uma algum alguma outr[oa] d[eoa]s? noss[oa]s? meus? minhas? membro
    an the one of our my another member live real senior technical right relevant appropriate
    [a-z]+(?=~(?:team|department|specialist)\\b)
""")
# What else is transferred, sent or passed on.
_THING = _any("""
    valor\\w* dinheiro saldo creditos? pontos quantia reembolso estorno pagamento pix r\\$ boleto
    links? contatos? telefones? numero e-?mails? endereco horarios? produtos? pecas? item pacote
    titularidade money funds amount balance credits? points refund payment contact phone number
    address product parcel package ownership
""")
_NOT_A_PERSON = _any("pagina site link plano conta turma page website plan account checkout class")
_SOMEONE = (
    rf"(?: {_WHICH}){{0,5}} {_PERSON}\b(?!'s| (?:{_THING}|{_NOT_A_PERSON}|articles?|hours)\b)"
)
# A request about a refund is passed on as the conversation is.
_NO_THING = _words(6, rf"(?<!solicitacao de )(?<!pedido de ){_THING}(?! request| question| issue)")
_THIS_CHAT = _any("""
    voce vc o~senhor a~senhora you (?:your|this|the|our)~(?:conversation|chat|case)
    (?:(?:[oa]~)?(?:seu|sua|noss[oa])|[oa]|es[st][ea])~(?:conversa|atendimento|chat|caso|chamado)
""")
_SOON = _any("""
    ja agora entao tambem logo mesmo imediatamente so te lhe o a em~breve
    now just also then quickly immediately already soon shortly gladly personally go~ahead~and
""")
_FILL = rf"(?: {_SOON}){{0,3}}"

_VOU = _any("""
    vou irei vamos iremos estou to estamos estarei vou~estar acab(?:ei|o|amos)~de preciso precisarei
    vou~precisar (?:vou~ter|terei|tenho)~(?:que|de) deixa~eu deix[ae]-me permita-me
""")
_I_WILL = _any("""
    (?:i|we)(?:'ll|~will)(?:~be|~have~to|~need~to)? (?:i'm|i~am|we're|we~are)(?:~going~to|~gonna)?
    (?:i|we)(?:'ve|~have) i~(?:need|have)~to let~me let's allow~me~to while~i
""")


def _i_do(portuguese: str, english: str) -> str:
    """The assistant doing, having done or being about to do one of these, given by their stems."""
    stem, verb = _any(portuguese), _any(english)
    return (
        rf"\b(?:{_VOU}{_FILL} {stem}(?:[aei]r|[aei]ndo|[aei]-l[oa]s?)"
        rf"|(?:te |lhe )?{stem}(?:e?i|[aei]rei|[aei]remos)"
        # Alone, "passo" and "contato" are nouns.
        rf"|(?:eu|ja|te|lhe|agora|enquanto) {stem}o|{stem}o(?= {_THIS_CHAT})"
        rf"|(?:{_I_WILL}{_FILL} {verb}(?:e|r?ed|[rt]?ing)?|i{_FILL} {verb}r?ed)"
        rf"|(?:^|(?<=, ))(?:{stem}[aei]ndo|{verb}[rt]?ing)(?= {_THIS_CHAT}\b| para| to\b|$))\b"
    )


_PASSING = _i_do(
    "transfer transfir encaminh pass repass direcion redirecion conect escal escalon coloc coloqu"
    " lev envi report",
    "transfer connect pass hand forward escalat rout refer put direct redirect send sent flag rais",
)
_TRANSFERRING = _i_do("transfer transfir encaminh", "transfer")
_FETCHING = _i_do(
    "cham acion avis notific notifiqu ped pec solicit consult contat",
    "get ask have bring brought loop call notify notifi alert contact find request arrang",
)
_CONSULTING = _i_do("verific confirm fal chec v", "check confirm speak talk reach")
_NOTHING_ELSE = (
    rf"(?! (?:[oa]s?|uma?|the|an?|your|seus?|suas?|{_THING})\b| \W{{0,2}}\d| r\$"
    rf"| (?:para|pra|pro|to)(?: \w+){{0,2}} {_NOT_A_PERSON})"
)
_AR, _ER = "a(?:r|ra|rao)?", "e(?:r|ra|rao)?"  # the infinitive, the future and the present
_YOU = _THIS_CHAT.replace(" ", "~")
_ANSWERING = _any(f"""
    (?:fal|convers|continu){_AR}~com~{_YOU} entr{_AR}~em~contato assum(?:e|ir|ira|irao)
    (?:atend|respond){_ER} (?:retorn|lig|contat){_AR} d{_AR}~(?:continuidade|(?:um~)?retorno)
    (?:(?<=te~)|(?<=lhe~))(?:ajud|auxili|cham){_AR} (?:ajud|auxili|cham){_AR}~(?:{_YOU}|com)
    (?:ajuda|auxilia|contata|atende|responde)-l[oa]
    (?:continu|cuid|analis|verific){_AR}~d?(?:{_YOU}|isso|aqui|a?~?sua~solicitacao)
""")
_WILL_ANSWER = _any("""
    be~(?:right~)?with~you be~in~(?:touch|contact) get~(?:back|in~touch) reach~out follow~up contact
    reply respond answer join call e-?mail write take~(?:over|it~from|care) pick~(?:this|it)~up
    (?:be~(?:happy|glad|able)~to~)?(?:assist|help)(?=~you|~with|~shortly|~soon|,|$)
    (?:look~into|review|handle)~(?:this|it|your~(?:case|request))
    (?:speak|talk|chat)~(?:to|with)~you
""")
_OF_OURS = _words(5, _any("nao nunca not never que que who e and voce you"))
_PROMISES = [
    re.compile(shape)
    for shape in (
        rf"{_PASSING}{_NO_THING} (?:para|pra|pro|ao?|(?:em contato )?com|to|with){_SOMEONE}",
        rf"{_TRANSFERRING}(?: {_THIS_CHAT}\b|(?<=-l[oa])|(?={_FILL} ?(?:,|$))){_NOTHING_ELSE}",
        rf"\b{_VOU}{_FILL} (?:te|lhe) transferi(?:r|ndo)\b{_NOTHING_ELSE}",
        rf"\b(?:te|lhe) transf(?:iro|eri|erirei)\b{_NOTHING_ELSE}",
        rf"\b{_VOU}{_FILL} (?:fazer|realizar) a (?:sua )?transferencia"
        rf" (?:d[oa] (?:seu |sua )?(?:atendimento|conversa)|para{_SOMEONE})",
        rf"(?:\b{_I_WILL}{_FILL} |^)(?:(?:put|patch)\w* you through|escalat\w+ (?:this|it|your)"
        rf"|(?:hand|pass)\w* (?:you|this|it) (?:over|off|on)|connect\w* you{_FILL}(?=,|$)"
        rf"|get\w* you (?:connected|transferred|in touch|(?:over )?to(?={_SOMEONE})))\b",
        rf"\b{_I_WILL}{_FILL} (?:get back to you|be in touch|(?:contact|reach out to) you)\b",
        rf"\b(?:{_VOU}{_FILL} (?:entrar em contato|retornar)|entrare(?:i|mos) em contato"
        r"|retornare(?:i|mos))(?= com voce| em breve| assim que| em ate|,|$)",
        rf"\b(?:{_VOU}{_FILL} abrir|abri|{_I_WILL}{_FILL} (?:open|rais|creat)\w*)"
        r" (?:um chamado|a(?: support)? ticket)\b",
        rf"\bvoce{_FILL} (?:falara|vai falar) com{_SOMEONE}(?= em (?:breve|instantes)| agora| ja)",
        rf"\b(?:ja|logo(?: mais)?|em (?:breve|instantes)),?{_SOMEONE}{_OF_OURS} {_ANSWERING}\b",
        rf"\b{_PERSON}{_OF_OURS} {_ANSWERING}(?= em (?:breve|instantes)| ja\b| logo\b)",
        rf"{_FETCHING}(?: (?:para|pra|pro|que|ao|in|for|you|ajuda)){{0,2}}{_SOMEONE}",
        rf"{_CONSULTING}(?: (?:isso|this|that|it))? (?:com|junto ao?|with|out to){_SOMEONE}",
        rf"\b{_PERSON}{_OF_OURS} (?:(?:vai|vao|ira|irao|ja|logo|em breve){_FILL} {_ANSWERING}"
        rf"|(?=\w+rao?\b){_ANSWERING})\b",
        rf"(?<!delivery )\b{_PERSON}{_OF_OURS}(?:'ll| will| (?:is|are) going to){_FILL}"
        rf" {_WILL_ANSWER}\b",
        rf"\b{_PERSON}{_OF_OURS} (?:(?:ja )?foi (?:acionad|chamad|notificad|avisad)[oa]"
        r"|(?:has|have) been (?:notified|alerted|called)|is on (?:the|their) way)\b",
        rf"\b{_THIS_CHAT}{_FILL} (?:sera|vai ser|esta sendo|foi) (?:transferid[oa]\b{_NOTHING_ELSE}"
        rf"|(?:encaminh|direcion|redirecion|conect|atend|contat|pass)[ai]d[oa] \w+{_SOMEONE})",
        rf"\b{_THIS_CHAT}(?:'ll be| will be|'re being| (?:are|is) being|(?:'ve| ha(?:ve|s)) been)"
        rf" (?:(?:transferred|escalated|put through)\b{_NOTHING_ELSE}"
        rf"|(?:connected|contacted|passed|forwarded|handed(?: over)?) \w+{_SOMEONE})",
        rf"\b{_PERSON}{_OF_OURS} (?:ja vem|esta a caminho)\b",
        rf"\byou(?:'ll| will) hear(?: back)? from{_SOMEONE}",
    )
]

_DENIED = re.compile(
    r"\b(?:nao|nunca|nem|nenhuma?|ninguem|not|never|no|nobody|none)"
    r"(?: (?:te|lhe|one|d[eoa]s?|noss[oa]s?|from|of|on|our|the|member))* ?$"
)
# "Vou te passar o passo a passo" gives the customer something.
_GIVES = re.compile(r"\b(?:(?:te|lhe) (?:pass|envi|encaminh)\w+|send you) (?:os?|as|uma?|the) ")
# After these, "se" and "if" mean "whether".
_INQUIRES = re.compile(r"\b(?:ver|verific\w+|confirm\w+|chec\w+|consult\w+|ask\w*)\b")
_IF = (
    r"(?<!\bver )(?<!verificar )(?<!confirmar )(?<!checar )(?<!\bsee )(?<!check )(?<!confirm )"
    r"(?<!sorry )(?<!desculpe )(?<!sei )(?<!certeza )(?<!sure )(?<!know )(?<!nao )(?<!-)"
    r"\b(?:se(?! (?:trata|preocupe))|if|unless|in case|should you"
    r"|(?<!\bo )(?<!seu )(?<!e[s][st]e )(?<!\bno )(?<!\bum )caso)\b"
)
_WHEN = r"\b(?:quando|assim que|depois (?:que|d[eoa])|apos|when|whenever|once|after|as soon as)\b"
_OFFERED = _any("""
    basta e~so senao do~contrario ou~entao posso podemos quer~que otherwise or i~can we~can
""")
_DO_THIS_AND = _any("""
    envie mande manda informe preencha responda digite diga avise avisa escreva confirme ligue
    clique acesse solicite peca passe send reply tell let~(?:me|us)~know fill submit type say ask
    give provide share confirm
""")
_CONDITION_BEFORE = re.compile(
    rf"{_IF}|{_WHEN}(?! (?:verific|analis|consult|check|review|look|possivel|possible))"
    rf"|(?<!nao )\b{_OFFERED}\b(?!'t|.*(?:,|\b(?:so|entao|mas|but)\b))"
    rf"|(?:^|, |\b(?:just|please|me|nos|favor) ){_DO_THIS_AND}\b.* (?:e|que|and)(?: \S+){{0,3}} ?$"
)
_AVAILABLE = _any("""
    possivel disponive\\w+ puder\\w* voltar\\w* retorn\\w+ abrir\\w* estiver\\w* livre
    possible available can free back opens? reopens? returns?
""")
_CONDITION_AFTER = re.compile(rf"{_IF}|{_WHEN}(?!(?: \S+){{0,4}} {_AVAILABLE}\b)")
_NEXT_CLAUSE = re.compile(r", (?:e|and|que)\b| (?:mas|but|who|e se|and if|caso contrario) ")
_ASKS_FOR_CONSENT = re.compile(
    r"(?:^\W*|\b(?:voce|you) )(?:quer|prefere|gostaria|deseja|want|like|prefer)\b"
    rf".*\b(?:{_PERSON}|transf\w+)\b.*\?"
)
_SENTENCES = re.compile(r"(?:[^.!?;\n]|\.(?=\w)){1,600}[.!?;]*")


def promises_a_person(reply: str) -> bool:
    before = ""
    for sentence in _SENTENCES.findall(re.sub(r"[*_]", "", fold(reply).replace("’", "'"))):
        words = " ".join(re.sub(r"[^\w\s,'$#@.-]", " ", sentence).strip(" .-").split())
        if not _ASKS_FOR_CONSENT.search(before) and any(
            _is_meant(found) for promise in _PROMISES for found in promise.finditer(words)
        ):
            return True
        before = sentence
    return False


def _is_meant(promise: re.Match[str]) -> bool:
    before, after = promise.string[: promise.start()], promise.string[promise.end() :]
    if _INQUIRES.search(promise[0]):
        after = re.sub(r"^ (?:se|if) (?!(?:voce |you )?(?:quiser|preferir|want|like))", " ", after)
    return not (
        _GIVES.search(promise[0])
        or _DENIED.search(before)
        or _CONDITION_BEFORE.search(before)
        or _CONDITION_AFTER.search(_NEXT_CLAUSE.split(after)[0])
    )
