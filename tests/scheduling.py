"""A pytest plugin that says which worker runs a test, and in what order."""

import pytest


def _is_live(item):
    return "live" in item.fixturenames


def _is_long(item):
    return any(map(item.get_closest_marker, ["launcher", "exhaustive"]))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests of the running stack go to one worker, which starts it once. Others go by file."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("live" if _is_live(item) else item.path.stem))
        if _is_live(item):
            item.add_marker(pytest.mark.launcher)
    # A long test that started last would leave the other workers idle. test_up begins with no
    # database, so it has work while they wait for the one that they copy.
    items.sort(
        key=lambda item: (_is_live(item), item.path.stem == "test_up", _is_long(item)), reverse=True
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    """Left running, the stack would sweep all its tests' organizations until the run ends."""
    stack = item.funcargs.get("live")
    try:
        return (yield)
    finally:
        if stack and item is list(filter(_is_live, item.session.items))[-1]:
            stack.stop()
