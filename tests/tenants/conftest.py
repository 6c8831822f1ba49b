import pytest

from tenants.accounts import sockets


@pytest.fixture
def rechecked(monkeypatch):
    """The groups whose sockets were told to check their login again."""
    groups = []
    monkeypatch.setattr(sockets, "broadcast", lambda group, event: groups.append(group))
    return groups
