import re
from datetime import timedelta

from django.db.models import F

from tenants.models import ApiKey
from tests.api import Api
from tests.cast import send

KEYS = "/admin/tenants/apikey/"


def shop_key(tenant):
    with tenant.scope():
        return ApiKey.objects.get(name="shop")


def test_a_key_is_shown_once_and_revoked(acme):
    browser = acme.browser()
    page = browser.post(f"{KEYS}add/", {"name": "shop", "role": "client", "every_site": "on"})
    assert "no-store" in page["Cache-Control"]
    program = Api(send, re.search(r'id="secret" value="([^"]+)"', page.text)[1])
    assert program.request("GET", "sites").status_code == 200
    detail = f"{KEYS}{shop_key(acme).pk}/"
    assert program.key not in browser.get(KEYS).text + browser.get(f"{detail}change/").text
    assert browser.get(f"{detail}revoke/").status_code == 405
    browser.post(f"{detail}revoke/")
    assert program.request("GET", "sites").status_code == 401


def test_last_use_is_written_once_a_minute(acme):
    program = Api(send, acme.post("keys", name="shop", role="client")["key"])
    assert shop_key(acme).last_used_at is None
    program.get("sites")
    first = shop_key(acme).last_used_at
    program.get("sites")
    assert shop_key(acme).last_used_at == first
    with acme.scope():
        ApiKey.objects.update(last_used_at=F("last_used_at") - timedelta(minutes=2))
    program.get("sites")
    assert shop_key(acme).last_used_at > first


def test_a_limited_admin_neither_makes_nor_revokes_a_wider_key(acme):
    wide = acme.post("keys", name="shop", role="client")["id"]
    browser = acme.browser("admin", sites=["default"])
    browser.post(f"{KEYS}add/", {"name": "wide", "role": "admin", "every_site": "on"})
    assert browser.post(f"{KEYS}{wide}/revoke/").status_code == 404
    assert [key["name"] for key in acme.get("keys")["results"]] == ["shop", "admin"]
