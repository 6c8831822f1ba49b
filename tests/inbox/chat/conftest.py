import pytest

from tests.inbox.chat.visitor import Visitor


@pytest.fixture
def visitor(acme):
    """At acme's chat, which this turns on."""
    acme.configure(chat_enabled=True)
    return Visitor()
