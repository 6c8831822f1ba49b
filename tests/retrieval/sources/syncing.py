from retrieval.sources.work import take_turn
from tests.cast import run_background
from tests.retrieval.helpers import as_owner


def finish(tenant, id):
    """What the background worker would do, with no pause between its steps."""
    for _turn in range(500):
        if (source := tenant.get(f"sources/{id}"))["status"] != "syncing":
            return source
        as_owner("UPDATE retrieval_source SET work_due_at = now() WHERE id = %s", [id])
        assert take_turn(0)
        run_background()
    raise AssertionError("the sync never ended")


def add(tenant, url, **fields):
    return finish(tenant, tenant.post("sources", url=url, **fields)["id"])


def sync(tenant, source):
    assert tenant.post(f"sources/{source['id']}/sync")["status"] == "syncing"
    return finish(tenant, source["id"])


def documents(tenant, website):
    """By path."""
    listed = tenant.get("documents?limit=200")["results"]
    return {each["url"].removeprefix(website.url): each for each in listed}


def skipped(tenant, website, source):
    listed = tenant.get(f"sources/{source['id']}/skipped?limit=200")["results"]
    return {each["url"].removeprefix(website.url): each["code"] for each in listed}
