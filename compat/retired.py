"""Released names that the product no longer needs, each in terms of what replaced it."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import regex
from django.conf import settings
from django.http import HttpRequest

from agents.local.choice import LANGUAGE_ALLOWANCE, is_copy_or_translation, log_odds
from agents.turns import Source
from inbox.actions.intake import Incoming, receive_message
from inbox.api.responses import MessageSerializer
from inbox.channels.adapter import ChannelAdapter, Credentials, HasTemplates, ReceivesPosts
from inbox.channels.whatsapp.adapter import WhatsApp
from inbox.language import detect_language
from inbox.lists.queues import QUEUES, Queue
from inbox.models import Delivery, Message
from tenants import admin_base
from tenants.access import default_site_for, find_key, site_for
from tenants.api.authentication import rate_of_keys
from tenants.errors import Refused
from tenants.lib.secrets import decrypt
from tenants.models import ApiKey, Grant
from tenants.postgres.functions import install_functions

BACKLOG_RUNS = 4
COUNTED = "balcao.counted"
DELIVERY_STATES = Delivery.values
FRESH_HANDOFF = timedelta(minutes=1)
MAX_PASSAGE_LENGTH = 1701
MIN_LEAD, MIN_LEAD_OVER_THIRD = 0.65, 2.0
LITERAL = regex.compile(
    r"(?<!\]\(|[<\[])https?://[^\s<>()\[\]]*[^\s<>()\[\]*_~.,;:!?]"
    r"|(?<=[\w.])\*{3,}+(?=[.-]?[\w*])|(?<!\*)\*{3}(?=\.\d)|(?<=[\d*]{3}-)\*\*(?!\*)"
)
SHIELD = str.maketrans("*_~", "\ufdd0\ufdd1\ufdd2")
UNSHIELD = str.maketrans("\ufdd0\ufdd1\ufdd2", "*_~")


class Adapter(ChannelAdapter, ReceivesPosts, HasTemplates):
    def templates(self, credentials: Credentials) -> list[dict[str, Any]]:
        return []


Adapter.register(WhatsApp)


class LoadedKey(NamedTuple):
    key: ApiKey
    versions: list[int]


def key_as_last_found(secret: str) -> LoadedKey | None:
    key = find_key(secret)
    return LoadedKey(key, []) if key else None


def receive_usual_message(
    key: ApiKey, site_slug: str | None, incoming: Incoming, key_versions: list[int] | None = None
) -> Message | None:
    """None, with nothing stored, for a repeat, an unknown site or a key since revoked."""
    if not ApiKey.objects.filter(id=key.pk, revoked_at=None).exists():
        return None
    try:
        site = site_for(key, site_slug) if site_slug else default_site_for(key)
    except Refused:
        return None
    message, is_new = receive_message(key.organization, site, incoming, actor=key.actor)
    return message if is_new else None


def install(using: str, **kwargs: Any) -> None:
    install_functions(using)


def describe_usual(message: Message) -> dict[str, Any]:
    return dict(MessageSerializer(message).data)


def count_request(request: HttpRequest, key: ApiKey) -> None:
    if COUNTED not in request.META:
        rate_of_keys(settings.API_RATE).spend(key.pk)
        request.META[COUNTED] = True


def count_queues(grant: Grant) -> list[tuple[Queue, int]]:
    return [(queue, queue.conversations(grant).count()) for queue in QUEUES]


def pill(colour: str, words: Any) -> str:
    return admin_base.pill(words, colour)


def unseal(sealed: str) -> str:
    return decrypt(sealed)


def is_toss_up(best: Source, others: Sequence[Source]) -> bool:
    rivals: list[Source] = []
    for other in others:
        if not any(
            other.document_id == seen.document_id or is_copy_or_translation(other.text, seen.text)
            for seen in (best, *rivals)
        ):
            rivals.append(other)
    leads = sorted(log_odds(best.score) - log_odds(rival.score) for rival in rivals)
    return len(leads) > 1 and leads[0] < MIN_LEAD and leads[1] < MIN_LEAD_OVER_THIRD


def by_preference(sources: Sequence[Source], language: str) -> list[Source]:
    def preference(source: Source) -> float:
        foreign = detect_language([source.text], language) != language
        return source.score - LANGUAGE_ALLOWANCE * foreign

    return sorted(sources, key=preference, reverse=True)
