import pytest

from inbox.models import Dispatch
from tests.inbox.outbox.worker import let_pass
from tests.inbox.whatsapp.storm import MUST_BE_ZERO, Storm
from tests.standins.receiver import Receiver
from tests.standins.script import DROP

pytestmark = pytest.mark.exhaustive

pytest_plugins = ["tests.standins.fixtures"]


def test_nothing_is_lost_or_sent_twice_in_a_storm(desk, model, number, meta, settings):
    settings.ALLOW_PRIVATE_URLS = True
    with Receiver() as receiver:
        storm = Storm(7, 3, meta, receiver.subscribe(desk), model, stall=DROP)
        for start in range(0, len(storm.posts), 6):
            number.hear(*storm.posts[start : start + 6], *storm.statuses())
            for conversation in number.conversations():
                desk.run_agent(conversation["id"])
            let_pass(desk, seconds=5)
        with desk.scope():
            while Dispatch.objects.filter(status="pending").exists():
                let_pass(desk, seconds=30)
        number.hear(*storm.statuses())
        counts = storm.counts(desk)
    assert [name for name in MUST_BE_ZERO if counts[name]] == []
    assert counts["messages stored once"] == 30 and counts["conversations"] == 3
    assert counts["answers read"] and counts["answers failed"] + counts["answers unknown"]
