"""A program written against a release keeps working.

Each line of released_names.txt is a module of the release, and then the names that it defined.
"""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from compat.moved import MOVED
from config.celery import app

RELEASED = [
    line.split() for line in Path(__file__).with_name("released_names.txt").read_text().splitlines()
]
RELEASED_TASKS = {
    "agents.tasks": ("replies", "reply sweep_replies run_queued_cases learn sweep_learning"),
    "inbox.tasks": ("background", "sweep_retention keep_time"),
    "inbox.outbox.tasks": (
        "outbox",
        "send_due store_arrivals show_typing fetch_templates sweep announce_windows tidy_up",
    ),
    "retrieval.tasks": ("background", "process_documents"),
}


def test_every_released_name_can_be_imported(database):
    missing = [
        f"{path}.{name}"
        for path, *names in RELEASED
        for module in [import_module(path)]
        for name in names
        if not hasattr(module, name)
    ]
    assert missing == []


def test_an_old_path_gives_the_same_object_as_the_new(services):
    assert [old for old, new in MOVED.items() if resolve_name(old) is not resolve_name(new)] == []


def test_an_old_path_works_as_a_programs_first_import():
    code = "from config.backups import expiry; import config.launcher.errors; print(expiry.FOLDER)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "backups\n"


@pytest.mark.parametrize("path", ["inbox.nothing", "config.launcher.nothing"])
def test_a_path_that_never_was_is_still_an_error(path):
    with pytest.raises(ModuleNotFoundError):
        import_module(path)


def test_queued_tasks_find_their_function_and_their_worker():
    app.loader.import_default_modules()
    for module, (queue, names) in RELEASED_TASKS.items():
        for name in (f"{module}.{each}" for each in names.split()):
            assert name in app.tasks
            assert app.amqp.router.route({}, name)["queue"].name == queue


def test_the_old_way_in_for_a_message_uses_the_one_intake(acme):
    from inbox.actions.express import receive_usual_message  # isort: skip
    from inbox.actions.intake import Incoming, Sender
    from tenants.access import find_key

    key, incoming = find_key(acme.key), Incoming(Sender("api", "ana"), "oi", external_id="1")
    with acme.scope():
        message = receive_usual_message(key, None, incoming)
        assert receive_usual_message(key, None, incoming) is None
        assert receive_usual_message(key, "unknown", incoming) is None
    assert [each["text"] for each in acme.messages(message.conversation_id)] == ["oi"]
