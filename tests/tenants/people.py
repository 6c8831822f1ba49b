"""Members with a known password, and what the audit trail says of them."""

from django.test import Client

from audit.models import Event
from audit.trail import SYSTEM
from tenants.actions import add_member
from tenants.models import Classification, Site, User

PASSWORD = "correct horse battery"
NEW_PASSWORD = {"new_password": "another good phrase", "repeated_password": "another good phrase"}
EVERYTHING = Classification.values


def hire(tenant, name, role="operator", *, sites=None, classifications=("public",)):
    email = f"{name}@example.com"
    user = User.objects.filter(email=email).first() or User.objects.create_user(email, PASSWORD)
    with tenant.scope():
        ids = sites and [site.pk for site in Site.objects.filter(slug__in=sites)]
        rights = {"role": role, "classifications": classifications, "site_ids": ids}
        return add_member(tenant.organization, user, actor=SYSTEM, **rights)


def try_login(name, password=PASSWORD, *, browser=None, address="192.0.2.1", **fields):
    form = {"username": f"{name}@example.com", "password": password, **fields}
    return (browser or Client()).post("/login/", form, REMOTE_ADDR=address)


def logged_in(name, password=PASSWORD, **fields):
    response = try_login(name, password, **fields)
    assert response.status_code == 302
    return response.client


def is_in(browser):
    return browser.get("/profile/").status_code == 200


def make_superuser(tenant):
    tenant.admin.is_superuser = True
    tenant.admin.save()
    return tenant.browser()


def events(tenant, action):
    with tenant.scope():
        return list(Event.objects.filter(action=action).order_by("id"))
