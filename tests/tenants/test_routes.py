"""Every admin and API route, as each role and as an outsider."""

import io
import json
import re

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connections
from django.test import Client
from django.urls import get_resolver

from tests.cast import send
from tests.tenants.people import make_superuser
from tests.tenants.routes import ADMIN_IDS, API_BODY, API_ROUTES, MARK, SITE_MARK, furnish

pytestmark = pytest.mark.exhaustive

ROLES = ["gateway", "client", "operator", "admin"]
NO_SUCH_ID = 987654321
SCHEDULE = "/admin/django_celery_beat/"
PARAMETER = re.compile(r"<[^>]+>")


@pytest.fixture
def ids(acme):
    return furnish(acme)


def flatten(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from flatten(pattern.url_patterns, route)
        else:
            yield route, pattern.name


def admin_pages(ids):
    """Each route's address, and the same address with an id that nobody has."""
    for route, name in flatten(get_resolver().url_patterns):
        if not route.startswith("/admin/") or name == "logout" or "(?P<url>" in route:
            continue
        if name == "app_list":
            labels = re.search(r">(.+)\)", route)[1].split("|")
            yield from [(f"/admin/{label}/",) * 2 for label in labels]
        elif name == "view_on_site":
            start = f"/admin/r/{ContentType.objects.get(model='document').pk}"
            yield f"{start}/{ids['document']}/", f"{start}/{NO_SUCH_ID}/"
        elif route.startswith(SCHEDULE) or not PARAMETER.search(route):
            yield (PARAMETER.sub("1", route),) * 2
        else:
            key = ADMIN_IDS.get(name) or route.split("/")[3]
            assert key in ids, f"Say in tests/tenants/routes.py which id fills {route}"
            yield PARAMETER.sub(str(ids[key]), route), PARAMETER.sub(str(NO_SUCH_ID), route)


def drop_downs():
    for model in admin.site._registry:
        for field in [field for field in model._meta.fields if field.is_relation]:
            names = f"app_label={model._meta.app_label}&model_name={model._meta.model_name}"
            yield f"/admin/autocomplete/?{names}&field_name={field.name}"
    yield f"/admin/search/?s={MARK[:4]}&extended=1"


def body_of(response):
    return (
        b"".join(response.streaming_content) if response.streaming else response.content
    ).lower()


def everything_of(tenant):
    tables = [m._meta.db_table for m in apps.get_models() if hasattr(m, "organization_id")]
    with connections["owner"].cursor() as cursor:
        selects = [f"SELECT t::text FROM {t} t WHERE organization_id = %(id)s" for t in tables]
        selects.append("SELECT t::text FROM tenants_organization t WHERE id = %(id)s")
        cursor.execute(" UNION ALL ".join(selects), {"id": tenant.organization.pk})
        return sorted(cursor.fetchall())


def test_each_api_route_admits_only_its_roles_and_no_outsider(acme, rival, ids):
    keys = {role: acme.with_key(role) for role in ROLES}
    for method, route, least in API_ROUTES:
        path = route.format(**ids)
        body = API_BODY if method == "POST" else {}
        assert send(method, f"/api/v1/{path}", body, {}).status_code == 401, route
        outsiders = rival.request(method, path, body)
        assert MARK.encode() not in body_of(outsiders), route
        assert path == route or outsiders.status_code == 404, route
        for role in ROLES:
            status = keys[role].request(method, path, body).status_code
            allowed = ROLES.index(role) >= ROLES.index(least)
            assert (status not in (401, 403, 404, 500)) if allowed else status == 403, (route, role)
            if allowed and method == "DELETE":  # it is gone for the roles above
                break


def test_the_table_and_the_schema_list_exactly_the_apis_routes(database):
    output = io.StringIO()
    options = ["--validate", "--fail-on-warn", "--format=openapi-json"]
    call_command("spectacular", *options, stdout=output)
    paths = json.loads(output.getvalue())["paths"]

    def blank(path):
        return re.sub(r"{\w+}|<[^>]+>", "{}", path).removeprefix("/api/v1/").rstrip("/")

    table = {(method, blank(route)) for method, route, _least in API_ROUTES}
    assert {(verb.upper(), blank(path)) for path in paths for verb in paths[path]} == table
    routes = [route for route, _name in flatten(get_resolver().url_patterns)]
    served = {blank(route) for route in routes if re.match("/api/v1/(?!accounts/)", route)}
    assert served == {route for _method, route in table}


def test_no_admin_page_opens_for_a_stranger_a_key_or_an_operator(acme, ids):
    with_key = Client(headers={"Authorization": f"Bearer {acme.key}"})
    operator = acme.browser("operator")
    before = everything_of(acme)
    for browser, verdict in [(Client(), 302), (with_key, 302), (operator, 403)]:
        assert browser.get("/admin/login/").status_code == verdict
        for page, _twin in admin_pages(ids):
            for response in (browser.get(page), browser.post(page, {"post": "yes"})):
                is_turned_away = response.get("Location", "").startswith(("/admin/login", "/login"))
                assert is_turned_away or response.status_code == 403, page
    assert everything_of(acme) == before


def test_an_admin_opens_their_own_pages_but_not_the_schedule(acme, ids):
    browser = acme.browser()
    for page, _twin in admin_pages(ids):
        response = browser.get(page)
        assert response.status_code < 500, page
        if page.startswith(SCHEDULE) and response.status_code != 302:
            assert response.status_code in (403, 404), page
        elif page.endswith("/change/") and not page.startswith(SCHEDULE):
            # Proof that these are the right ids, and that a leak would carry the mark.
            assert response.status_code == 200 and MARK.encode() in body_of(response), page
    assert SCHEDULE not in browser.get("/admin/").text


@pytest.mark.parametrize("outsider", ["admin", "superuser"])
def test_another_organizations_admin_learns_and_changes_nothing(acme, rival, ids, outsider):
    browser = rival.browser() if outsider == "admin" else make_superuser(rival)
    before = everything_of(acme)
    for page, twin in [*admin_pages(ids), *((page, page) for page in drop_downs())]:
        if outsider == "superuser" and (page == twin) != page.startswith(SCHEDULE):
            continue  # they do see the list of organizations, but no row until they enter one
        responses = [browser.get(page), browser.post(page, {"post": "yes"})]
        assert not any(MARK.encode() in body_of(response) for response in responses), page
        if page != twin:
            unknown = [browser.get(twin), browser.post(twin, {"post": "yes"})]
            assert [r.status_code for r in responses] == [r.status_code for r in unknown], page
    assert everything_of(acme) == before


def test_an_admin_of_another_site_sees_nothing_of_this_one(acme, ids):
    acme.post("sites", slug="north")
    browser = acme.browser("admin", sites=["north"])
    for page in [*(page for page, _twin in admin_pages(ids)), *drop_downs()]:
        assert SITE_MARK.encode() not in body_of(browser.get(page)), page


def test_a_list_takes_no_filter_that_it_does_not_offer(acme, ids):
    browser = acme.browser()
    assert browser.get("/admin/agents/run/?outcome__exact=replied").status_code == 200
    for query in [
        "agents/run/?steps__icontains=a",
        "agents/run/?outcome__exact=%00",
        "inbox/contact/?name__regex=(",
        "inbox/contact/?q=%00",
        "tenants/apikey/?digest__startswith=a",
    ]:
        assert browser.get(f"/admin/{query}").status_code == 400, query
