import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update"]

# The first answer waits for a worker to load its models.
TIMEOUT_MS = 60_000

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def chromium_path():
    if path := shutil.which("chromium"):
        return path
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop("Chromium is not installed")


# Per module: while Playwright's event loop runs, Django refuses queries from other tests.
@pytest.fixture(scope="module")
def chromium(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=QUIET)


@pytest.fixture
def shop(chromium_path, live):
    shop = live.tenant("en")
    shop.configure(inbox_debounce_ms=300)
    return shop


@pytest.fixture
def page(chromium, live, shop):
    """The shop's admin, in a connected inbox. An error in the console fails the test."""
    errors = []
    with chromium.new_context(base_url=live.url, locale="en") as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto("/inbox/")
        page.get_by_label("E-mail").fill(shop.email)
        page.get_by_label("Password").fill(shop.password)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_selector("body[data-live=true]")
        yield page
    assert errors == []
