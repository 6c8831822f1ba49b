"""The mail that is sent. Each one carries its own number, so the verdict needs no bookkeeping."""

import random
from dataclasses import dataclass
from email.message import EmailMessage

from tests.inbox.email.mails import mail, reply_to

CUSTOMERS = 40
THREADS = 60
WRITTEN_PER_THREAD = 4  # and one automatic mail, which makes a fifth
QUESTIONS = [
    "Qual o prazo para devolver um produto?",
    "Qual o prazo de entrega?",
    "Vocês aceitam Pix?",
    "Meu pedido não chegou.",
]
AUTOMATIC = [
    {"Auto_Submitted": "auto-replied"},
    {"subject": "Resposta automática: fora do escritório"},
    {"Return_Path": "<>"},
    {"Precedence": "bulk"},
    {"List_Id": "<news.customer.example>"},
    {"X_Auto_Response_Suppress": "All"},
]


@dataclass(frozen=True)
class Planned:
    mark: str
    thread: int
    is_automatic: bool
    mail: EmailMessage


def plan(seed: int) -> list[Planned]:
    """Threads take turns at random. A customer's two threads have the same subject."""
    chance = random.Random(seed)
    threads = [_thread(number, chance) for number in range(THREADS)]
    turns = [number for number, mails in enumerate(threads) for _mail in mails]
    chance.shuffle(turns)
    return [threads[number].pop(0) for number in turns]


def _thread(number: int, chance: random.Random) -> list[Planned]:
    sender = f"Cliente <c{number % CUSTOMERS}@customer.example>"
    automatic_at = chance.randint(1, WRITTEN_PER_THREAD)
    planned: list[Planned] = []
    for place in range(WRITTEN_PER_THREAD + 1):
        mark = f"mail-{number}-{place}"
        text = f"{chance.choice(QUESTIONS)}\n\n-- \n{mark}"
        if not planned:
            made = mail(text, "Dúvida", sender)
        else:
            parent = next(each.mail for each in reversed(planned) if not each.is_automatic)
            headers = chance.choice(
                AUTOMATIC if place == automatic_at else [{}, {"References": None}]
            )
            made = reply_to(parent, text, sender=sender, **headers)
        planned.append(Planned(mark, number, place == automatic_at, made))
    return planned
