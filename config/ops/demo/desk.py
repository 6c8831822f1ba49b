"""What the fictional shop's team would have set up: its chat, labels and saved replies."""

from django.db import transaction

from audit.models import Event
from audit.trail import SYSTEM, record
from inbox.models import Colour, Label, SavedReply
from tenants.actions import change_settings
from tenants.models import Organization

FURNISHED = "demo.furnished"
LABELS = {
    "Entrega": Colour.BLUE,
    "Pagamento": Colour.GREEN,
    "Reclamação": Colour.RED,
    "Troca": Colour.ORANGE,
    "VIP": Colour.PURPLE,
}
SAVED_REPLIES = {
    "ola": "Olá, {first_name}! Sou da equipe da Loja Exemplo e vou continuar o seu atendimento.",
    "pedido": "Pode me passar o número do pedido? Ele está no e-mail de confirmação da compra.",
    "foto": "Sinto muito por isso, {first_name}. Pode mandar uma foto do produto e da embalagem?",
    "tchau": "Que bom que deu certo, {first_name}! Se precisar de algo mais, é só escrever.",
    "hello": "Hi, {first_name}! I'm on the Loja Exemplo team, and I'll take it from here.",
}


@transaction.atomic
def furnish(organization: Organization) -> None:
    """Once, and only before it is in use, so that what an admin turns off or deletes stays so."""
    history = Event.objects.filter(organization=organization)
    if history.filter(action__in=[FURNISHED, "message.received"]).exists():
        return
    turned_on = dict.fromkeys(["chat_enabled", "agent_answers_while_waiting"], True)
    change_settings(organization, turned_on, actor=SYSTEM)
    Label.objects.bulk_create(
        Label(organization=organization, name=name, colour=colour.value)
        for name, colour in LABELS.items()
    )
    SavedReply.objects.bulk_create(
        SavedReply(organization=organization, shortcut=shortcut, text=text)
        for shortcut, text in SAVED_REPLIES.items()
    )
    record(FURNISHED, organization, actor=SYSTEM)
