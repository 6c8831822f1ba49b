import os
import shutil
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.operating import log_in

QUIET = ["--disable-background-networking", "--disable-component-update"]

# The first answer waits for a worker to load its models.
TIMEOUT_MS = 60_000

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def chromium_path():
    # The shell draws no window around its pages, and so takes half the time.
    if path := shutil.which("chromium-headless-shell") or shutil.which("chromium"):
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


@pytest.fixture
def visit(chromium, live):
    """Opens a page in a new browser. A console error that was not `expected` fails the test."""
    contexts, errors = [], []

    def visit(url, *, script="", expected=(), **options):
        def note(line):
            if line.type == "error" and not any(words in line.text for words in expected):
                errors.append(line.text)

        contexts.append(chromium.new_context(base_url=live.url, **{"locale": "en"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.add_init_script(script)
        page.on("pageerror", errors.append)
        page.note_dialog = lambda dialog: errors.append(dialog)
        page.on("dialog", page.note_dialog)
        page.on("console", note)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def website(live, shop):
    """The shop's own page. To a browser, localhost and 127.0.0.1 are different sites."""
    page = f"""<!doctype html><html lang="en"><title>Shop</title><link rel="icon" href="data:,">
        <meta name="viewport" content="width=device-width"><main><h1>Shop</h1></main>
        <script src="{live.url}/chat/{shop.slug}/embed.js" async></script>"""

    class Website(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Website) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()
