"""A synthetic organization with a year of conversations, ten messages each, written in SQL."""

from typing import Any

import psycopg
from django.db import connection
from django.db.models import Model
from django.utils import timezone
from psycopg import sql

from agents.models import Run
from audit.models import AIInteraction, Event
from audit.trail import SYSTEM
from benchmarks.scale import databases
from inbox.models import Contact, Conversation, Label, Message
from tenants.access import find_organization
from tenants.accounts.onboarding import admin_email_for, onboard
from tenants.actions import add_member
from tenants.models import Member, Organization, Role, Site, Team, User
from tenants.scope import tenant

SLUG = "desk"
MESSAGES_EACH = 10
OPERATORS, TEAMS = 10, 3
COMMON_WORD, RARE_WORD = "devolução", "protocolo777"

# Twelve words, of 20,000 whose frequency falls as in real text. One message in ten has the
# common word, and each has its conversation's number.
TEXT = f"""
    (SELECT string_agg('palavra' || md5(floor(20000 ^ random())::text)::char(4), ' ')
     FROM generate_series(1, 12) WHERE turn >= 0 AND n > 0)
    || ' protocolo' || n || 'x' || CASE WHEN turn = 0 THEN ' {COMMON_WORD}' ELSE '' END
"""
TRACE_TEXTS = 25  # a trace with five passages is about this many messages long
SEARCH_CONTEXT = """jsonb_build_object(
    'scan', 'hnsw', 'fallback', id % 5 = 0, 'stage_ms', jsonb_build_object('vector', random() * 9),
    'hnswTuning', jsonb_build_object('efSearchApplied', 40 * (1 + id % 2))
)"""


def load(database: str, conversations: int) -> User:
    """Returns its admin. A database that is already loaded is left as it is."""
    with databases.using(database):
        if not find_organization(SLUG):
            organization = onboard(SLUG).organization
            with tenant(organization.pk), databases.as_owner(database) as owner:
                _fill(owner, organization, conversations)
        return User.objects.get(email=admin_email_for(SLUG))


def _fill(owner: psycopg.Connection, organization: Organization, count: int) -> None:
    def insert(blank: Model, source: str, /, **columns: str) -> None:
        _insert(owner, blank, source, organization_id=str(organization.pk), **columns)

    each = f"generate_series(1, {count}) n"
    moment = f"now() - interval '1 year' * (1 - n::float / {count})"
    label = Label.objects.create(organization=organization, name="VIP")
    admin = Member.objects.get()
    operators = [_hire(organization, number) for number in range(OPERATORS)]
    teams = [Team.objects.create(organization=organization, name=f"T{n}") for n in range(TEAMS)]
    with_people = "kind IN (0, 2, 3, 4) OR n % 4 = 0 AND kind < 0"
    owner.execute("SELECT setseed(0.5); SET session_replication_role = replica")
    insert(Contact(), each, id="n", name="'João Fictício ' || n", phone="5588900000000 + n")
    # The newest 30% are unresolved, which is far more than a real desk leaves.
    kind = f"CASE WHEN n <= {count} * 0.7 THEN -1 ELSE n % 5 END"
    insert(
        Conversation(preview="Olá", site=Site.objects.get()),
        f"{each}, LATERAL (SELECT {kind} AS kind, {moment} AS at) derived",
        id="n",
        contact_id="n",
        status="CASE kind WHEN -1 THEN 'resolved' WHEN 0 THEN 'snoozed' ELSE 'open' END",
        owner=f"CASE WHEN {with_people} THEN 'human' ELSE 'ai' END",
        channel="(ARRAY['api', 'chat', 'whatsapp'])[n / 7 % 3 + 1]",
        team_id=f"CASE WHEN {with_people} THEN {_in_turn(teams)} END",
        last_assignee_id=f"CASE WHEN {with_people} THEN {_in_turn(operators)} END",
        sla_applied=with_people,
        sla_missed=f"({with_people}) AND n % 11 = 0",
        handoff_response_ms=f"CASE WHEN {with_people} THEN 60000 + n % 9000 END",
        priority="CASE WHEN n % 7 = 0 THEN 'high' ELSE 'normal' END",
        assignee_id=f"CASE WHEN kind IN (3, 4) THEN {admin.pk} END",
        waiting_since="CASE WHEN kind IN (2, 3) THEN at END",
        resolved_at="CASE WHEN kind = -1 THEN at + n % 600 * interval '1 minute' END",
        first_responder="CASE WHEN n % 4 = 0 THEN 'operator' ELSE 'ai' END",
        first_response_ms="5000 + n % 1000",
        team_took_part="n % 4 = 0",
        rating="CASE WHEN n % 9 = 0 THEN 1 + n % 5 END",
        **dict.fromkeys(["last_asked_at", "last_message_at", "created_at", "updated_at"], "at"),
    )
    owner.execute(
        "INSERT INTO inbox_labelling (organization_id, conversation_id, label_id) "
        f"SELECT {organization.pk}, n, {label.pk} FROM {each} WHERE n % 3 = 0"
    )
    # A conversation's messages lie among those of a hundred others, as they would.
    insert(
        Message(sent_at=timezone.now()),
        f"{each}, generate_series(0, {MESSAGES_EACH - 1}) turn ORDER BY n / 100, turn, n",
        conversation_id="n",
        author="(ARRAY['customer', 'ai', 'customer', 'operator'])[turn % 4 + 1]",
        text=TEXT,
        **dict.fromkeys(["sent_at", "created_at"], moment),
    )
    # For the dashboard: a run and a search for each of the AI's messages, an event for every one.
    answers = "inbox_message WHERE author = 'ai'"
    steps = f"jsonb_build_array(repeat(text, {TRACE_TEXTS}))"
    tokens = {"input_tokens": "1000", "output_tokens": "100", "cost_usd": "0.001"}
    belonging = {"conversation_id": "conversation_id"}
    insert(
        Run(outcome="replied"), answers, **belonging, **tokens, steps=steps, started_at="created_at"
    )
    insert(
        AIInteraction(type=AIInteraction.RAG_QUERY),
        answers,
        **belonging,
        query="text",
        context=SEARCH_CONTEXT,
        created_at="created_at",
    )
    insert(
        Event(target_id=0),
        "inbox_message",
        action="CASE WHEN id % 40 = 0 THEN 'conversation.handed_off' ELSE 'message.received' END",
        target_id="conversation_id",
        data="""'{"reason": "NO_ANSWER"}'""",
        created_at="created_at",
    )
    owner.execute("VACUUM ANALYZE")


def _hire(organization: Organization, number: int) -> Member:
    user = User.objects.create_user(f"operator{number}@example.com", None)
    return add_member(organization, user, role=Role.OPERATOR, classifications=[], actor=SYSTEM)


def _in_turn(rows: list[Any]) -> str:
    return f"(ARRAY{[row.pk for row in rows]})[n / 20 % {len(rows)} + 1]"


def _insert(owner: psycopg.Connection, blank: Model, source: str, /, **columns: str) -> None:
    """Columns that are not given get the blank instance's values."""
    values: dict[str, Any] = {
        field.column: sql.Literal(
            field.get_db_prep_save(getattr(blank, field.attname), connection)
        ).as_string(owner)
        for field in blank._meta.concrete_fields
        if not field.generated
        and field.column not in columns
        and getattr(blank, field.attname) is not None
    }
    values |= columns
    names, expressions = ", ".join(values), ", ".join(values.values())
    owner.execute(
        f"INSERT INTO {blank._meta.db_table} ({names}) SELECT {expressions} FROM {source}"
    )
