"""Tells what a line near the end of a mail is: a closing, a name, a notice, or more to say."""

import re

LONGEST = 200
THANKS = (
    r"(?:(?:desde j[aá],? )?(?:muito )?(?:obrigad[oa]|grat[oa]|agrade[cç]o)"
    r"(?: desde j[aá]| pela (?:aten[cç][aã]o|ajuda))?|obg|valeu"
    r"|(?:many )?thanks(?: again| in advance| a lot)?|thank you(?: very much| in advance)?)"
)
REGARDS = (
    r"(?:atenciosamente|att?e?\.?|at\.te|atte|cordialmente|respeitosamente|sauda[cç][oõ]es|sds"
    r"|(?:um )?(?:grande |forte )?abra[cç]os?|abs|ab[cç]s?|cumps|beijos|bjs"
    r"|(?:com )?(?:os )?(?:meus )?(?:melhores )?cumprimentos"
    r"|(?:with )?(?:best |kind |kindest |warm |warmest )?regards|(?:all the )?best|best wishes"
    r"|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|cheers|warmly)"
)
CLOSING = re.compile(
    rf"(?:(?:{THANKS}(?: e | and | & |, ))?{REGARDS}|(?P<thanks>{THANKS}))"
    r"(?:[,.!:; ]*+|[,.!]*+ (?P<name>.+))",
    re.I,
)
GREETING = re.compile(
    r"(?:ol[aá]|oi|bom dia|boa tarde|boa noite|prezad[oa]s?|car[oa]s?|hi|hello|hey|dear"
    r"|good (?:morning|afternoon|evening))\b(?: ?,? [\w.]+){0,2}[,.!: ]*",
    re.I,
)
DEVICE = re.compile(
    r"(?:(?:sent|enviad[oa]) (?:from|with|via|using|d[oe]|pelo|com|a partir d[oe]) "
    r"(?:my |o |(?:o )?meu )?"
    r"(?:iphone|ipad|android|galaxy|samsung|smartphone|celular|telem[oó]vel|phone|mobile|outlook"
    r"|yahoo|aol|gmail|proton ?mail|dispositivo|(?:e-?mail|mail|correio) (?:for|para))"
    r"(?: (?:for|para|on|no|do|o|mail|mobile|secure|email|smartphone|device|app|m[oó]vel|samsung"
    r"|galaxy|android|ios|iphone|ipad|windows|\w?\d+))*"
    r"|(?:get|obter o|obtenha o|baixe o|baixar o) outlook (?:for|para) (?:o )?(?:android|ios|mac))"
    r"\.?(?: ?[<(]https?://\S+)?",
    re.I,
)
POSTSCRIPT = re.compile(r"(?:p\.? ?){1,2}s\b|(?:obs|em tempo|btw|n\.?b)\b", re.I)
QUESTION = re.compile(r"\?(?![\w=&])")
# Words of somebody who is telling or asking, and the references that an operator needs.
SPEECH = re.compile(
    r"\b(?:n[aã]o|eu|meus?|minhas?|quero|queria|preciso|gostaria|recebi|comprei|paguei|aguardo"
    r"|segue|favor|urgente|ainda|est[aá]|foi|pedido|encomenda|protocolo|fatura|rastreio|cpf|nif|pix"
    r"|vou|veio|chegou|podem|ligue|liguem|cancel\w*|fotos?|anexo|novo endere[cç]o|new address"
    r"|call me|photos?|attached"
    r"|i|my|not|please|need|want|urgent|still|is|was|order|invoice|tracking|ticket)\b|n['’]t\b",
    re.I,
)
CONTACT = re.compile(
    r"\w@[\w-]+\.\w|https?://|www\.|\d(?:[ ().-]{0,2}\d){7}|^\[(?:image|cid):|^@\w+$"
    r"|^(?:rua|r\.|av\.?|avenida|alameda|pra[cç]a|travessa|estrada|rodovia|cep|ramal|skype)[ :]"
    r"|^[\w ]+ ?[-–/] ?(?-i:[A-Z]{2})$"
    r"|^\d+ .*\b(?:street|st|road|rd|avenue|ave|lane|drive)\b",
    re.I,
)
OCCUPATION = re.compile(
    r"\b(?:gerente|diretor|analista|coordenador|assistente|supervisor|consultor|engenheir[oa]"
    r"|advogad[oa]|s[oó]ci[oa]|gestor|auxiliar|t[eé]cnic[oa]|departamento|setor|equip[ea]|ltda|lda"
    r"|manager|director|head of|engineer|analyst|founder|officer|assistant|consultant|department"
    r"|team|ceo|cto|cfo|inc|llc|ltd)a?\b",
    re.I,
)
PARTICLES = frozenset(("de", "da", "do", "das", "dos", "e", "of", "and", "van", "von"))
ABOUT_THIS_MAIL = re.compile(
    r"\b(?:est[ae]|dest[ae]|nest[ae]|this|presente) (?:mensagem|e-?mail|message|comunica|communica"
    r"|correio|transmission|electronic)",
    re.I,
)
LEGAL_TERMS = re.compile(
    r"(confiden|sigilos|privileg)|(destinat[aá]ri|recipient|addressee|intended (?:solely|only))"
    r"|(proibid|vedad|prohibited|unauthori[sz]ed|n[aã]o autorizad)"
    r"|(remetente|the sender)",
    re.I,
)
CONDITION = re.compile(r"\b(?:if|only|solely|se|caso|somente|apenas|exclusiv\w+)\b", re.I)
NOTICE_TITLE = re.compile(r"aviso|aten[cç][aã]o|confiden|disclaimer|(?:legal )?notice", re.I)
SENTENCE_END = re.compile(r"[.!] ")
FIRST_PERSON = re.compile(r"\b(?:eu|sou|meus?|minhas?|recebi|quero|preciso|i|my)\b(?!\.e)", re.I)
FOOTNOTE = re.compile(
    r"antes de imprimir,? pense|(?:please )?consider the environment before printing", re.I
)


def is_device_note(words: str) -> bool:
    return len(words) <= LONGEST and bool(DEVICE.fullmatch(words))


def is_legal_notice(paragraph: str) -> bool:
    if QUESTION.search(paragraph) or FIRST_PERSON.search(paragraph):
        return False
    if len(paragraph) <= LONGEST and FOOTNOTE.match(paragraph):
        return True
    kinds = {found.lastindex for found in LEGAL_TERMS.finditer(paragraph)}
    if len(kinds) < 2 or not CONDITION.search(paragraph):
        return False
    # Otherwise the notice was appended to the writer's own last sentence.
    opening = SENTENCE_END.split(paragraph, maxsplit=1)[0]
    starts_as_one = ABOUT_THIS_MAIL.search(opening) or NOTICE_TITLE.match(opening)
    return bool(starts_as_one and ABOUT_THIS_MAIL.search(paragraph))


def says_something(words: str) -> bool:
    prose = " ".join(word for word in words.split() if "@" not in word and "://" not in word)
    return bool(POSTSCRIPT.match(prose) or QUESTION.search(prose) or SPEECH.search(prose))


def is_senders_name(words: str, sender_name: str) -> bool:
    parts = set(re.findall(r"\w+", words[:LONGEST].casefold()))
    return bool(parts) and parts <= set(re.findall(r"\w+", sender_name[:LONGEST].casefold()))


def is_name(words: str, sender_name: str) -> bool:
    if is_senders_name(words, sender_name):
        return True
    parts = [part for part in re.findall(r"\w+", words[:LONGEST]) if part not in PARTICLES]
    is_capitalised = 0 < len(parts) <= 6 and all(part[0].isupper() for part in parts)
    return is_capitalised and not words.endswith("!") and not says_something(words)


def is_card_line(words: str, sender_name: str) -> bool:
    """It could be on a business card."""
    if not any(map(str.isalnum, words)) or is_senders_name(words, sender_name):
        return True
    if len(words) > 3 * LONGEST or says_something(words):
        return False
    plain_words = sum(word.isalpha() and word.islower() and len(word) > 2 for word in words.split())
    return plain_words <= 2 and bool(CONTACT.search(words) or OCCUPATION.search(words))
