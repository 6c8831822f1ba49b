"""A busy organization whose operators all differ. It runs inside the stack's own Django."""

import json
import random
from datetime import timedelta
from typing import Any

from django.test import Client
from django.utils import timezone

from audit.trail import SYSTEM
from inbox.models import (
    Contact,
    Conversation,
    Identity,
    Label,
    Labelling,
    Message,
    Notification,
    ReadMark,
)
from tenants.access import command_tenant
from tenants.actions import create_site
from tenants.models import Member, Membership, Organization, Role, Site, Team, User

CONVERSATIONS, MESSAGES_EACH = 3000, 4
ZONES = ["America/Sao_Paulo", "America/Manaus", "Europe/Lisbon"]
VIEWS = {"open": 8, "needs-person": 5, "mine": 4, "unassigned": 2, "ai": 1, "resolved": 1}
SEARCHES = ["pedido", "cliente", "troca", "nota fiscal"]


def furnish(slug: str, operators: int, writers: int) -> None:
    """Prints the operators' pages and the customers who will write, whom every operator can see."""
    chance = random.Random(1)
    with command_tenant(slug) as organization:
        own = {"organization": organization}
        sites = [Site.objects.get()]
        sites += [create_site(organization, slug=name, name=name, actor=SYSTEM) for name in "bc"]
        teams = [Team.objects.create(name=name, routing="manual", **own) for name in "ABCD"]
        labels = [Label.objects.create(name=name, **own) for name in ("VIP", "Troca", "Atraso")]
        Organization.objects.update(has_teams=True)
        members = [_hire(organization, n, sites, teams, chance) for n in range(operators)]
        conversations = _converse(organization, sites, teams, members, writers, chance)
        Labelling.objects.bulk_create(
            Labelling(conversation=each, label=chance.choice(labels), **own)
            for each in conversations[::2]
        )
        _give_each_a_past(organization, members, conversations, writers, chance)
        filters: dict[str, list[Any]] = {
            "site": [each.slug for each in sites],
            "team": [each.pk for each in teams],
            "label": [each.pk for each in labels],
            "channel": ["api", "chat"],
            "priority": ["high"],
            "period": ["today", "7d"],
        }
        pages = [
            {
                "cookie": _log_in(member),
                "query": _some_list(filters, chance),
                "viewing": chance.choice(_in_sight(member)),
            }
            for member in members
        ]
    customers = {each.pk: each.contact.name for each in conversations[:writers]}
    print(json.dumps({"pages": pages, "customers": list(customers.items())}))


def _hire(
    organization: Organization, n: int, sites: list[Site], teams: list[Team], chance: random.Random
) -> Member:
    """A quarter are limited to some sites, and a quarter to their teams."""
    user = User.objects.create_user(
        f"{n}@{organization.slug}.example",
        None,
        name=f"Operator {n}",
        language=chance.choice(["en", "pt-br"]),
        time_zone=chance.choice(ZONES),
    )
    member = Member.objects.create(
        organization=organization,
        user=user,
        role=Role.OPERATOR,
        classifications=[],
        site_ids=sorted({sites[0].pk, chance.choice(sites).pk}) if n % 4 == 0 else None,
        teams_only=n % 4 == 1,
    )
    for team in {teams[0], chance.choice(teams)}:
        Membership.objects.create(organization=organization, team=team, member=member)
    return member


def _converse(
    organization: Organization,
    sites: list[Site],
    teams: list[Team],
    members: list[Member],
    writers: int,
    chance: random.Random,
) -> list[Conversation]:
    own = {"organization": organization}
    contacts = Contact.objects.bulk_create(
        Contact(name=f"Cliente {n}", **own) for n in range(CONVERSATIONS)
    )
    Identity.objects.bulk_create(
        Identity(contact=each, channel="api", external_id=each.name, **own) for each in contacts
    )

    def conversation(n: int, contact: Contact) -> Conversation:
        writes, at = n < writers, timezone.now() - timedelta(minutes=10 * n)
        is_open = writes or chance.random() < 0.4
        with_people = writes or chance.random() < 0.7
        # A sweep would take it from someone who cannot open it.
        able = members if writes else members[2::4] + members[3::4]
        at = at if with_people or not is_open else timezone.now()  # the AI's are fresh
        return Conversation(
            contact=contact,
            site=sites[0] if writes else chance.choice(sites),
            team=teams[0] if writes else chance.choice(teams),
            channel="api" if writes else chance.choice(["api", "chat"]),
            status="open" if is_open else "resolved",
            owner="human" if with_people else "ai",
            assignee=chance.choice(able) if with_people and n % 3 else None,
            priority="high" if n % 7 == 0 else "normal",
            waiting_since=at if is_open and n % 2 else None,
            preview="Meu pedido",
            last_message_at=at,
            last_asked_at=at,
            **own,
        )

    return Conversation.objects.bulk_create(map(conversation, range(CONVERSATIONS), contacts))


def _give_each_a_past(
    organization: Organization,
    members: list[Member],
    conversations: list[Conversation],
    writers: int,
    chance: random.Random,
) -> None:
    own = {"organization": organization}
    asked = {"author": "customer", "text": "Meu pedido", "sent_at": timezone.now()}
    messages = Message.objects.bulk_create(
        Message(conversation=each, **asked, **own)
        for each in conversations
        for _ in range(MESSAGES_EACH)
    )
    ReadMark.objects.bulk_create(
        ReadMark(conversation_id=read.conversation_id, member=member, through=read.pk, **own)
        for member in members
        for n in chance.sample(range(writers), writers // 2)
        for read in [messages[n * MESSAGES_EACH + chance.randrange(MESSAGES_EACH)]]
    )
    Notification.objects.bulk_create(
        Notification(member=member, conversation=each, occasion="mentioned", is_listed=True, **own)
        for member in members
        for each in chance.sample(conversations, chance.randrange(12))
    )


def _some_list(filters: dict[str, list[Any]], chance: random.Random) -> str:
    """One in twenty is a search. Half have a filter or two."""
    (view,) = chance.choices(list(VIEWS), list(VIEWS.values()))
    names = chance.sample(list(filters), chance.choice([0, 0, 0, 1, 1, 2]))
    parts = [f"view={view}", *(f"{name}={chance.choice(filters[name])}" for name in names)]
    if chance.random() < 0.05:
        parts.append(f"q={chance.choice(SEARCHES).replace(' ', '+')}")
    return "&".join(parts)


def _in_sight(member: Member) -> list[int]:
    visible = Conversation.objects.visible_to(member).filter(status="open")
    return list(visible.order_by("id").values_list("id", flat=True))


def _log_in(member: Member) -> str:
    browser = Client()
    browser.force_login(member.user)
    return f"sessionid={browser.session.session_key}"
