import argparse
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from imapclient import IMAPClient

from benchmarks import mail as package
from benchmarks import report
from benchmarks.chaos.faults import kill
from benchmarks.mail import samples, verdict
from benchmarks.mail.plan import plan
from benchmarks.mail.servers import Dovecot, Server, Smtp
from benchmarks.shop import stocked_shop
from tests.inbox.email.mails import mail, settings_for
from tests.stack import LiveTenant, Stack

WRITING_SECONDS = 120
SETTLING_SECONDS = 300
DOWN_SECONDS = 4
WORKERS = [*["worker"] * 5, "valkey", "postgres"]


def main() -> None:
    parser = argparse.ArgumentParser(description=package.__doc__)
    parser.add_argument("seeds", type=int, nargs="*", metavar="SEED", help="three random ones")
    parser.add_argument("--samples", type=Path, help="a folder of .eml files and an expect.json")
    options = parser.parse_args()
    results, are_samples_right = {}, True
    with Stack(BALCAO_ALLOW_PRIVATE_URLS="true") as stack:
        stack.start()
        if options.samples:
            with Dovecot() as dovecot, Smtp() as smtp:
                shop = stack.tenant()
                connect(shop, dovecot, smtp)
                are_samples_right = samples.check(options.samples, shop, dovecot)
        for seed in options.seeds or random.sample(range(100_000), 3):
            with Dovecot() as dovecot, Smtp() as smtp:
                results[seed] = storm(stack, dovecot, smtp, seed)
            print(f"Seed {seed}: {results[seed]}", flush=True)
    rows = [[seed, *counts.values()] for seed, counts in results.items()]
    report.table("300 mails in 60 threads", ["seed", *next(iter(results.values()))], rows)
    faults = sum(counts[name] for counts in results.values() for name in verdict.FAULTS)
    sys.exit(bool(faults) or not are_samples_right)


def connect(shop: LiveTenant, dovecot: Dovecot, smtp: Smtp) -> int:
    return shop.post("channels", **settings_for(smtp, dovecot, poll_seconds=1))["id"]


def storm(stack: Stack, dovecot: Dovecot, smtp: Smtp, seed: int) -> dict[str, int]:
    shop, planned = stocked_shop(stack), plan(seed)
    for number in range(10):
        dovecot.deliver(bytes(mail(f"From before connecting, {number}")))
    account_id, validity = connect(shop, dovecot, smtp), validity_of(dovecot)
    with ThreadPoolExecutor(1) as threads:
        killer = threads.submit(kill_everything, stack, dovecot, smtp, seed)
        for number, each in enumerate(planned):
            dovecot.deliver(bytes(each.mail))
            if number % 10 == 0:
                dovecot.do(read_everything)
            time.sleep(WRITING_SECONDS / len(planned))
        killer.result()
    assert validity_of(dovecot) != validity
    stack.wait_until_healthy()

    def judge() -> dict[str, int]:
        return verdict.judge(stack, shop, planned, smtp.mails)

    deadline = time.monotonic() + SETTLING_SECONDS
    while ((counts := judge())["lost"] or counts["left waiting"]) and time.monotonic() < deadline:
        time.sleep(2)
    time.sleep(15)  # for a double, if one is coming
    shop.ok("DELETE", f"channels/{account_id}")
    return judge()


def kill_everything(stack: Stack, dovecot: Dovecot, smtp: Smtp, seed: int) -> None:
    chance, started = random.Random(seed), time.monotonic()
    victims: list[str | Server] = [*WORKERS, dovecot, dovecot, smtp, smtp]
    chance.shuffle(victims)
    moments = sorted(chance.uniform(5, WRITING_SECONDS) for _victim in victims)
    for moment, victim in zip(moments, victims, strict=True):
        time.sleep(max(0, started + moment - time.monotonic()))
        if isinstance(victim, str):
            kill(stack, victim, with_children=chance.random() < 0.5)
            continue
        victim.kill()
        if victim is dovecot:
            dovecot.forget_uids()
        time.sleep(DOWN_SECONDS)
        victim.start()


def validity_of(dovecot: Dovecot) -> int:
    return dovecot.do(lambda client: client.select_folder("INBOX", readonly=True)[b"UIDVALIDITY"])


def read_everything(client: IMAPClient) -> None:
    """As a colleague does, in their own mail program."""
    client.select_folder("INBOX")
    client.add_flags(client.search("UNSEEN"), [r"\Seen"])


if __name__ == "__main__":
    main()
