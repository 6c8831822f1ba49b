import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.operating import log_in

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
def new_page(chromium, live):
    """Opens a browser of its own. An error in any one's console fails the test."""
    errors = []
    with ExitStack() as contexts:

        def open_one(**options):
            context = chromium.new_context(base_url=live.url, locale="en", **options)
            contexts.enter_context(context).set_default_timeout(TIMEOUT_MS)
            page = context.new_page()
            page.errors = errors
            page.on("pageerror", errors.append)
            page.on("console", lambda line: line.type == "error" and errors.append(line.text))
            return page

        yield open_one
    assert errors == []


@pytest.fixture
def page(new_page, shop):
    """The shop's admin, in a connected inbox."""
    return log_in(new_page(), shop.email, shop.password)
