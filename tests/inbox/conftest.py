import pytest


@pytest.fixture
def admin(acme):
    acme.configure(language="en")
    return acme.browser()
