"""Who is behind a socket, and whether that still holds.

`member_in_session` decides, with several queries. A login notes the version of each row which that
decision read, so one query can tell for any number of sockets that it would be the same now.
"""

from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from types import SimpleNamespace

from django.conf import settings
from django.contrib.auth import get_user
from django.db import connection

from tenants.access import member_in_session
from tenants.models import Member, User
from tenants.scope import tenant

# PostgreSQL gives a row a new `xmin` with every change.
VERSIONS = """
    SELECT s.session_key, m.id, concat_ws(' ', s.xmin, m.xmin, u.xmin, o.xmin, ARRAY(
        SELECT team_id FROM tenants_membership WHERE member_id = m.id ORDER BY team_id
    ))
    FROM unnest(%s::text[], %s::bigint[]) asked (session_key, member_id)
    JOIN django_session s ON s.session_key = asked.session_key AND s.expire_date > now()
    JOIN tenants_member m ON m.id = asked.member_id
    JOIN tenants_user u ON u.id = m.user_id
    JOIN tenants_organization o ON o.id = m.organization_id
"""


@dataclass(frozen=True, eq=False)
class Login:
    session_key: str
    member: Member
    version: str | None


def current_login(session_key: str, known: Login | None = None) -> Login | None:
    """The known one itself, if nothing about it has changed."""
    earlier = known.member if known else _member_of(session_key)
    if earlier is None:
        return None
    # The version is read first. A change in between then makes it look old, and never new.
    with tenant(earlier.organization_id):
        version = _versions([(session_key, earlier.pk)]).get((session_key, earlier.pk))
    if known and version and version == known.version:
        return known
    member = _member_of(session_key)
    return Login(session_key, member, version if member == earlier else None) if member else None


def unchanged(logins: Collection[Login]) -> set[Login]:
    """They must be of the current organization."""
    versions = _versions([(login.session_key, login.member.pk) for login in logins])
    return {
        login
        for login in logins
        if login.version and login.version == versions.get((login.session_key, login.member.pk))
    }


def _versions(asked: list[tuple[str, int]]) -> dict[tuple[str, int], str]:
    with connection.cursor() as cursor:
        cursor.execute(VERSIONS, [[key for key, _id in asked], [id for _key, id in asked]])
        return {(key, id): version for key, id, version in cursor.fetchall()}


def _member_of(session_key: str) -> Member | None:
    session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = get_user(SimpleNamespace(session=session))  # type: ignore[arg-type]
    member = member_in_session(user, session) if isinstance(user, User) else None
    if member:
        with tenant(member.organization_id):
            member.sees_team(None)  # reads their teams now, since the event loop may not query
    return member
