"""Invented mails from Maria Souza, each with the text that is new in it."""

from typing import NamedTuple

from inbox.channels.email.body import read_body


class Mail(NamedTuple):
    source: str
    # None when all of it is new.
    new: str | None = None
    subject: str = "Re: Pedido 4512"


def read(plain=None, *, html=None, subject="Re: Pedido 4512"):
    return read_body(plain=plain, html=html, subject=subject, sender_name="Maria Souza")


PT = "O pedido ainda não chegou."
EN = "The parcel has not arrived."
SHOP = "Loja Acme <ajuda@acme.example>"
OLD = "Seu pedido saiu ontem."
WROTE_PT = f"Em sáb., 3 de jan. de 2026 às 10:00, {SHOP} escreveu:"
WROTE_EN = f"On Sat, Jan 3, 2026 at 10:00 AM {SHOP} wrote:"
HEAD_PT = f"De: {SHOP}\nEnviado: sábado, 3 de janeiro de 2026 10:00\nPara: Maria\nAssunto: Pedido"
HEAD_EN = f"From: {SHOP}\nSent: Saturday, January 3, 2026 10:00 AM\nTo: Maria\nSubject: Order"
RULE = "_" * 32
LEGAL_PT = (
    "Esta mensagem pode conter informação confidencial. Caso não seja o\n"
    "destinatário, apague-a e avise o remetente."
)
LEGAL_EN = (
    "CONFIDENTIALITY NOTICE: This email is confidential and meant only for its\n"
    "intended recipient. If it reached you in error, delete it."
)


def above(new, rest, **details):
    return Mail(f"{new}\n\n{rest}\n", new, **details)


QUOTES = {
    "gmail pt": above(PT, f"{WROTE_PT}\n\n> {OLD}\n>\n> Equipe Acme"),
    "gmail en": above(EN, f"{WROTE_EN}\n\n> {OLD}"),
    "gmail wrapped in the address": above(PT, WROTE_PT.replace("<", "<\n") + f"\n\n> {OLD}"),
    "gmail wrapped at the verb": above(EN, WROTE_EN.replace(" wrote", "\nwrote") + f"\n\n> {OLD}"),
    "gmail android": above(PT, f"Em sáb, 3 de jan de 2026 10:00, {SHOP}\nescreveu:\n\n> {OLD}"),
    "gmail portugal": above(
        PT, f"{SHOP} escreveu no dia sábado,\n3/01/2026 à(s) 10:00:\n\n> {OLD}"
    ),
    "gmail portugal android": above(PT, f"A sábado, 3/01/2026, 10:00, {SHOP}\nescreveu:\n> {OLD}"),
    "gmail without a verb": above(PT, f"2026-01-03 10:00 GMT-03:00 {SHOP}:\n\n> {OLD}"),
    "gmail in german": above(EN, f"Am 03.01.2026 um 10:00 schrieb {SHOP}:\n> {OLD}"),
    "no gap above": Mail(f"Em casa não chegou\n{WROTE_PT}\n> {OLD}", "Em casa não chegou"),
    "a date just above": Mail(f"On 5 Jan at 9:00\n{WROTE_EN}\n> {OLD}", "On 5 Jan at 9:00"),
    "nested": above(PT, f"{WROTE_PT}\n> {OLD}\n>\n> {WROTE_EN}\n>> Cadê?"),
    "outlook desktop pt": above(PT, HEAD_PT.replace("Enviado", "Enviada em") + f"\n\n{OLD}"),
    "outlook desktop en": above(EN, f"{HEAD_EN}\n\n{OLD}"),
    "outlook web": above(PT, f"{RULE}\n{HEAD_PT}\n\n{OLD}"),
    "outlook android": above(
        PT, f"Obter o Outlook para Android<https://aka.example/a>\n{RULE}\n{HEAD_PT}\n\n{OLD}"
    ),
    "outlook ios": above(EN, f"Get Outlook for iOS\n{RULE}\n{HEAD_EN}\n\n{OLD}"),
    "outlook original pt": above(PT, f"-----Mensagem original-----\n{HEAD_PT}\n\n{OLD}"),
    "outlook original en": above(EN, f"-----Original Message-----\n{HEAD_EN}\n\n{OLD}"),
    "outlook in bold": above(PT, f"*De:* {SHOP}\n*Enviado:* 3/1/2026\n*Assunto:* Oi\n\n{OLD}"),
    "outlook mac": above(EN, HEAD_EN.replace("Sent", "Date") + f"\n\n{OLD}"),
    "outlook double spaced": above(EN, HEAD_EN.replace("\n", "\n\n") + f"\n\n{OLD}"),
    "outlook with a new subject": above(PT, f"{HEAD_PT}\n\n{OLD}", subject="Atraso"),
    "reply to a forward": above(PT, f"{HEAD_PT}\n\n{OLD}", subject="RES: ENC: Pedido"),
    "iphone pt": above(
        PT,
        "Enviado do meu iPhone\n\n"
        f"> Em 3 de jan. de 2026, à(s) 10:00, {SHOP} escreveu:\n> \n> \ufeff{OLD}",
    ),
    "apple mail en": above(EN, f"On 3 Jan 2026, at 10:00, {SHOP} wrote:\n\n> {OLD}"),
    "apple portugal": above(PT, f"No dia 03/01/2026, às 10:00, {SHOP} escreveu:\n\n> {OLD}"),
    "samsung": above(
        PT, f"Enviado do meu Galaxy\n\n-------- Mensagem original --------\n{HEAD_PT}\n\n{OLD}"
    ),
    "thunderbird": above(PT, f"Às 10:00 de 03/01/26, Loja Acme escreveu:\n> {OLD}"),
    "thunderbird below": Mail(f"On 1/3/26 10:00, Acme wrote:\n> {OLD}\n\n{EN}\n\n-- \nMaria", EN),
    "yahoo pt": above(
        PT,
        "Enviado do Yahoo Mail no Android\n\n"
        f"   Em sábado, 3 de janeiro de 2026 10:00:00 BRT, {SHOP} escreveu:  \n\n {OLD}",
    ),
    "yahoo on one line": above(EN, f"  On Saturday, January 3, 2026, 10:00, {SHOP} wrote:  {OLD}"),
    "aol": above(EN, f"In a message dated 1/3/2026 10:00, ajuda@acme.example writes:\n\n{OLD}"),
    "between the lines": Mail(
        f"{WROTE_PT}\n> Qual é a cor?\n\nAzul.\n\n> E o tamanho?\nM\n> Equipe Acme", "Azul.\n\nM"
    ),
    "above and below": Mail(f"Hi!\n\n{WROTE_EN}\n> Which size?\n\nLarge.", "Hi!\n\nLarge."),
    "a quoted forward": above(PT, f"{WROTE_PT}\n> ---------- Forwarded message ---------\n> {OLD}"),
    "only a quote": Mail(f"{WROTE_PT}\n> {OLD}", ""),
    "carriage returns": Mail(f"{PT}\r\n\r\n{WROTE_PT}\r\n> {OLD}\r\n", PT),
}

SIGNATURES = {
    "atenciosamente": above(PT, "Atenciosamente,\nMaria\nTel: (11) 5550-0100"),
    "att": above(PT, "Att,\n\nMaria Souza\nGerente de compras\nPadaria Sol Ltda.\nwww.sol.example"),
    "att on one line": above(PT, "Att, Maria"),
    "lower case": above(PT, "abs\nmaria"),
    "cumprimentos": above(PT, "Com os melhores cumprimentos,\nMaria Souza\nRua do Sol, 12, Porto"),
    "best regards": above(EN, "Best regards,\nMaria Souza\nHead of sales | Sun Inc.\n+1 555 0100"),
    "thanks and a name": above(EN, "Thanks,\nMaria"),
    "another's name": above(EN, "Kind regards\nJohn Smith"),
    "dashes": above(PT, "-- \nMaria Souza\nO melhor pão da cidade, desde 1990."),
    "trimmed dashes": above(PT, "--\nMaria Souza\nmaria@sol.example"),
    "no closing": above(PT, "Maria Souza\nAnalista financeira\n(11) 5550-0100"),
    "below the quote": above(PT, f"{WROTE_PT}\n> {OLD}\n\n-- \nMaria Souza"),
    "legal pt": above(PT, f"Att,\nMaria\n\n{RULE}\n{LEGAL_PT}"),
    "legal en": above(EN, LEGAL_EN),
    "legal below the quote": above(EN, f"{WROTE_EN}\n> {OLD}\n\n{LEGAL_EN}"),
    "postscript": Mail(
        f"{PT}\n\nAtt,\nMaria\n\nP.S.: Mudei de casa.\nRua Nova, 10",
        f"{PT}\n\nP.S.: Mudei de casa.\nRua Nova, 10",
    ),
    "postscript under dashes": Mail(f"{EN}\n-- \nMaria\n\nPS call me", f"{EN}\n\nPS call me"),
    "late question": Mail(f"{EN}\n\nRegards,\nMaria\nCan I cancel?", f"{EN}\n\nCan I cancel?"),
    "late remark": Mail(f"{PT}\n\nAtt,\nMaria\n\nquero cancelar", f"{PT}\n\nquero cancelar"),
    "late shout": Mail(f"{PT}\n\nAtt,\nMaria\nNAO RECEBI NADA", f"{PT}\n\nNAO RECEBI NADA"),
    "late request": Mail(f"{PT}\n\nAtt\nMaria\nLigue 5550-0100", f"{PT}\n\nLigue 5550-0100"),
    "late capitals": Mail(f"{PT}\n\nAtt\nMaria\n\nTudo Errado", f"{PT}\n\nTudo Errado"),
    "a full card": above(PT, "Att\n*Maria*\nRecursos humanos\nSol\nRamal 22\nSão Paulo - SP"),
    "order number": Mail(f"{PT}\n\nAtt,\nMaria\nPedido 45120099", f"{PT}\n\nPedido 45120099"),
    "thanks and a signature": above("Obrigada!", "Maria Souza\nTel: 11 5550-0100"),
    "greeting and thanks": above("Olá,\n\nMuito obrigada!", "Maria"),
    "thanks from a phone": above("Thanks!", "Sent from my iPhone"),
    "only a signature": Mail("Atenciosamente,\nMaria Souza\n\nEnviado do meu iPhone", ""),
}

LOOKALIKES = {
    "only thanks": Mail("Obrigado!"),
    "thanks first": Mail("Obrigado!\nO pedido chegou quebrado."),
    "thanks midway": Mail("I found it.\n\nThanks.\n\nNow the lid does not close."),
    "sent from a place": Mail(f"{PT}\n\nEnviado do meu endereço antigo"),
    "a journey": Mail("Quero mudar a viagem.\n\nDe: Lisboa\nPara: Porto\nData: 3/1/2026"),
    "a contact form": Mail(
        f"Novo contato\n\nDe: Ana <ana@sol.example>\nData: 3/1/2026\nAssunto: Atraso\n\n{PT}",
        subject="Contato pelo site",
    ),
    "reported words": Mail(f"Em 3 de janeiro, o vendedor escreveu:\n\nJá saiu.\n\n{PT}"),
    "a pasted error": Mail("The screen says:\n> Card refused\nWhat now?", subject="Payment"),
    "greater than": Mail("Qual o frete para\n>5 kg"),
    "dashes as a divider": Mail("Two things.\n--\nThe lid is broken and I want a new one."),
    "a rule as a divider": Mail(f"Segue o erro\n{RULE}\nFalha 502 ao pagar"),
    "an address": Mail("Podem entregar aqui\n\nMaria Souza\nRua do Sol, 12\n(11) 5550-0100"),
    "a name as the answer": Mail("O titular é\n\nMaria Souza"),
    "details after thanks": Mail("Quero trocar.\n\nObrigado\nTamanho M\nCor Azul"),
    "a leak": Mail("Hi.\n\nThis email went to the wrong recipient with confidential data."),
    "a request above a notice": Mail("Olá,\n\nApaguem os dados.\n" + LEGAL_PT.replace("\n", " ")),
    "about privacy": Mail("Oi.\n\nRecebi esta mensagem confidencial e não sou o destinatário."),
    "answers in the original": Mail(f"Respostas abaixo, em azul.\n\n{HEAD_PT}\n\nQual cor? Azul"),
}

FORWARDS = {
    "gmail forward": Mail(f"Vejam.\n\n---------- Forwarded message ---------\n{HEAD_PT}\n\n{OLD}"),
    "thunderbird forward": Mail(f"-------- Mensagem encaminhada --------\n{HEAD_PT}\n\n{OLD}"),
    "iphone forward": Mail(
        f"Vejam.\n\nEnviado do meu iPhone\n\nInício da mensagem encaminhada:\n\n> De: Ana\n> {OLD}",
        f"Vejam.\n\nInício da mensagem encaminhada:\n\nDe: Ana\n{OLD}",
        "Fwd: Pedido",
    ),
    "mac forward": Mail(
        f"See.\n\n> Begin forwarded message:\n>\n> From: Ana\n> {OLD}",
        f"See.\n\nBegin forwarded message:\n\nFrom: Ana\n{OLD}",
        "Fwd: Order",
    ),
    "outlook forward pt": Mail(f"Vejam.\n\n{HEAD_PT}\n\n{OLD}", subject="ENC: RES: Pedido"),
    "outlook forward en": Mail(f"{RULE}\n{HEAD_EN}\n\n{OLD}", subject="[External] FW: Order"),
    "forward with a new subject": Mail(f"{HEAD_EN}\n\n{OLD}", subject="Look at this"),
}

PLAIN = QUOTES | SIGNATURES | LOOKALIKES | FORWARDS
