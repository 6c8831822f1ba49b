"""Allowances that are used up first, so that only the refusal is measured."""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial

import httpx2

from benchmarks.excess.target import MEGABYTE, Answer, Probe, Target

API_RATE = 400  # a minute; over what polling for a file takes
NEW_PASSWORD = {"new_password": "another good phrase", "repeated_password": "another good phrase"}

Call = Callable[[], httpx2.Response]


def probes(target: Target) -> Iterator[Probe]:
    http, shop, say = target.stack.http, target.shop, target.say_in_chat
    stranger = httpx2.Client(base_url=target.stack.url, trust_env=False, timeout=60)
    look = partial(http.get, f"{target.chat}/messages/", headers=target.new_visitor())
    file = {"files": ("a.txt", b"a" * 19 * MEGABYTE)}
    wrong = {"current_password": "wrong", "name": "Ana", **NEW_PASSWORD}
    guess = partial(target.submit, stranger)
    for name, allowance, call in [
        ("API requests", API_RATE, partial(shop.with_key("client").request, "GET", "sites")),
        ("Chat requests", 300, look),
        ("Chat messages", 30, partial(say, target.new_visitor())),
        ("Chat uploads", 5, partial(say, target.new_visitor(), files=file)),
        ("New chat visitors", 600, lambda: say(target.new_visitor())),
        ("Wrong passwords, login", 5, partial(guess, "/login/", username="a@b.c", password="x")),
        ("Wrong passwords, invitation", 5, partial(guess, _invitation(target), **wrong)),
        (
            "Wrong passwords, profile",
            5,
            partial(target.submit, target.browser, "/profile/password/", **wrong),
        ),
    ]:
        use_up = partial(_use_up, call, allowance)
        yield Probe(name, 429, r"\ARetry-After: [1-9]", partial(_answer, call), use_up)
    hook = partial(shop.request, "POST", "webhooks", {"url": "http://127.0.0.1/hook"})
    yield Probe("Webhooks", 409, "20 webhooks", partial(_answer, hook), partial(_use_up, hook, 20))


def _use_up(call: Call, allowance: int) -> None:
    for _ in range(allowance):
        if call().status_code == 429:
            return


def _answer(call: Call) -> Answer:
    response = call()
    return (
        response.status_code,
        f"Retry-After: {response.headers.get('Retry-After')} {response.text}",
    )


def _invitation(target: Target) -> str:
    """For someone who has a login elsewhere, and so must give its password."""
    form = {"email": target.stack.tenant("en").email, "role": "operator", "every_site": "on"}
    page = target.submit(target.browser, "/admin/tenants/invitation/add/", **form).text
    return html.unescape(re.findall(r"/join/\?token=[^\"<\s]+", page)[0])
