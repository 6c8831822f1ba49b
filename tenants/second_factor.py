"""What a session still owes after its password.

`access.member_in_session` asks here on every request and for every socket. So it does not matter
which page logged the person in: until they pass, they are nobody's member.
"""

from django.contrib.sessions.backends.base import SessionBase

from tenants.models import Member, User

PASSED_SESSION_KEY = "second_factor"


def owes_code(user: User, session: SessionBase) -> bool:
    return user.has_second_factor and session.get(PASSED_SESSION_KEY) != user.second_factor_id


def owes_second_factor(member: Member, session: SessionBase) -> bool:
    """A code, or setting a factor up because the organization requires one."""
    if member.user.has_second_factor:
        return owes_code(member.user, session)
    return member.organization.require_second_factor


def has_outlived_factor(user: User, session: SessionBase) -> bool:
    """A session ends with the factor that it passed, since it may be open on the lost phone."""
    return session.get(PASSED_SESSION_KEY) not in (None, user.second_factor_id)


def note_passed(user: User, session: SessionBase) -> None:
    session[PASSED_SESSION_KEY] = user.second_factor_id


def forget_passed(session: SessionBase) -> None:
    session.pop(PASSED_SESSION_KEY, None)
