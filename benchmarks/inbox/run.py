import re
import statistics
import time

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from audit.trail import SYSTEM
from benchmarks import report
from benchmarks.inbox.loading import COMMON_WORD, RARE_WORD, SLUG, load
from benchmarks.scale import databases
from config.admin.dashboard.tasks import sum_up_days
from inbox.lists.queues import QUEUES
from inbox.reports.breakdowns import BREAKDOWNS
from tenants.access import command_tenant
from tenants.actions import create_key
from tenants.models import Role

SIZES = {"inbox_small": 1000, "inbox_large": 100_000}
ROUNDS = 21
PANE = {"HX-Request": "true", "HX-Target": "pane"}


def run(only: str) -> None:
    clients = {}
    for name in SIZES:
        databases.create(name)
    for name, size in SIZES.items():
        admin = load(name, size)
        with databases.using(name):
            sum_up_days()  # as the background worker does every ten minutes
            clients[name] = Client(headers={"Host": "localhost", "Authorization": _new_key()})
            clients[name].force_login(admin)
    pages = {name: _pages(clients[name], name) for name in SIZES}
    report.table(
        f"Median of {ROUNDS} requests, alternating between the two databases",
        ["page", "1,000 (ms)", "100,000 (ms)", "ratio", "queries", "rows"],
        (
            _compare(title, clients, {name: pages[name][title] for name in SIZES})
            for title in pages["inbox_small"]
            if re.search(only, title)
        ),
    )
    for name in SIZES:
        databases.close(name)


def _new_key() -> str:
    with command_tenant(SLUG) as organization:
        rights = {"role": Role.ADMIN, "classifications": []}
        return "Bearer " + create_key(organization, name="reports", actor=SYSTEM, **rights)[1]


def _pages(client: Client, name: str) -> dict[str, str]:
    with databases.using(name):
        halfway = "/inbox/updates/?view=resolved&rows=1&ids=" + str(SIZES[name] // 3)
        (cursor,) = re.findall(r'data-place="(.*?)"', client.get(halfway).text)
    return {
        **{f"list: {queue.slug}": f"/inbox/?view={queue.slug}" for queue in QUEUES},
        "list: by label": "/inbox/?label=1",
        "list: by a priority that none has": "/inbox/?view=resolved&priority=urgent",
        "list: a page halfway down": f"/inbox/updates/?view=resolved&cursor={cursor}",
        "list: one changed row": f"/inbox/updates/?ids={SIZES[name] - 1}",
        "thread": f"/inbox/{SIZES[name] // 2}/",
        "search: a word in one conversation": f"/inbox/?q={RARE_WORD}x",
        "search: a phone": "/inbox/?q=88900000777",
        "search: a word in every conversation": f"/inbox/?q={COMMON_WORD}",
        "search: every contact's name": "/inbox/?q=joao",
        "dashboard: 30 days": "/admin/",
        "dashboard: 12 months": "/admin/?period=12m",
        **{f"reports API: {by}, 30 days": f"/api/v1/reports/{by}" for by in BREAKDOWNS},
        **{f"reports API: {by}, all": f"/api/v1/reports/{by}?from=2000-01-01" for by in BREAKDOWNS},
        "reports page: 30 days": "/admin/reports/",
        "reports page: 12 months": "/admin/reports/?period=12m",
        "list: behind a figure, 30 days": "/admin/reports/conversations/?figure=rating",
    }


def _compare(title: str, clients: dict[str, Client], urls: dict[str, str]) -> list[object]:
    times: dict[str, list[float]] = {name: [] for name in SIZES}
    queries, rows = {}, {}
    for _round in range(ROUNDS):
        for name, url in urls.items():
            with databases.using(name), CaptureQueriesContext(connection) as made:
                started = time.perf_counter()
                response = clients[name].get(url, headers=PANE if title == "thread" else {})
                times[name].append((time.perf_counter() - started) * 1000)
                queries[name] = len(made)
            assert response.status_code == 200, url
            rows[name] = len(re.findall(r'id="(?:row|message)-\d+"', response.text))
    small, large = (statistics.median(times[name]) for name in SIZES)
    both = [" / ".join(map(str, each.values())) for each in (queries, rows)]
    return [title, small, large, f"{large / small:.2f}", *both]
