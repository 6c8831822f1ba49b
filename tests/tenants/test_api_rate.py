import pytest

from tenants.lib.rates import PrepaidRate, TooManyRequests
from tests.stack import Stack


def test_a_key_past_its_rate_is_told_when_to_return_and_others_go_on(acme, settings):
    program = acme.with_key("client")
    settings.API_RATE = "2/hour"
    id = program.say("um")
    program.say("dois")
    refused = program.request("POST", "messages", {"contact": {"external_id": "ana"}, "text": "3"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "rate_limited")
    assert 3500 < int(refused["Retry-After"]) <= 3600
    assert [message["text"] for message in acme.messages(id)] == ["um", "dois"]


def test_two_processes_that_pay_in_batches_share_one_allowance(acme):
    processes = [PrepaidRate("test", "2000/hour") for _ in range(2)]
    for process in processes * 1000:
        process.spend(acme.organization.pk)
    for process in processes:
        with pytest.raises(TooManyRequests):
            process.spend(acme.organization.pk)


@pytest.mark.launcher
def test_a_misspelt_rate_is_one_line():
    with Stack() as stack:
        (line,) = stack.run("check", BALCAO_API_RATE="6000/month").stderr.splitlines()
    assert "BALCAO_API_RATE" in line
