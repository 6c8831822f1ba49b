"""Each form is sent twice: together, after the first answer, and with the first answer lost."""

import copy
import re

import pytest
from django.test import Client

from tenants.models import ApiKey, Invitation, Member, Submission
from tests.cast import at_once
from tests.forms import Form
from tests.retrieval.helpers import file
from tests.tenants.people import NEW_PASSWORD, PASSWORD, hire, is_in, make_superuser
from tests.tenants.test_links import JOINING, invite, link_in, reset_link


def strict(browser=None):
    """A browser whose CSRF token is checked, with a copy of another's cookies."""
    twin = Client(enforce_csrf_checks=True)
    twin.cookies = copy.deepcopy(browser.cookies) if browser else twin.cookies
    return twin


def together(form, values):
    return at_once(*[lambda b=strict(form.browser): form.send(b, **values()) for _ in range(2)])  # noqa: B008


def in_turn(form, values):
    return [form.send(**values()), form.send(**values())]


def first_lost(form, values):
    return [form.send(strict(form.browser), **values()), form.send(**values())]


@pytest.fixture(params=[together, in_turn, first_lost])
def twice(request, acme):
    acme.configure(language="en")
    return lambda form, values=dict, **fixed: request.param(form, lambda: values() | fixed)


def secret_in(response):
    return re.search(r'id="secret" value="([^"]+)"', response.text)[1]


def test_one_key_is_made_and_both_answers_show_it(acme, twice):
    form = Form(strict(acme.browser()), "/admin/tenants/apikey/add/")
    (secret,) = set(map(secret_in, twice(form, name="Shop")))
    with acme.scope():
        assert ApiKey.objects.get(name="Shop").digest == ApiKey.digest_of(secret)
        assert secret not in str(list(Submission.objects.values()))


def test_one_invitation_is_made_and_its_link_works(acme, twice):
    form = Form(strict(acme.browser()), "/admin/tenants/invitation/add/")
    (link,) = set(map(link_in, twice(form, email="bia@example.com")))
    assert Client().get(link).status_code == 200
    with acme.scope():
        assert Invitation.objects.count() == 1


def test_a_file_is_added_once_and_said_so_once(acme, twice):
    form = Form(strict(acme.browser()), "/admin/retrieval/document/add/")
    *_, last = twice(form, lambda: {"uploads": file("a.txt", "Oi.")})
    assert last.client.get(last.url).text.count("1 file is being read.") == 1
    assert len(acme.get("documents")["results"]) == 1


def test_adding_and_deleting_end_on_no_error(acme, twice):
    browser = strict(acme.browser())
    added = twice(Form(browser, "/admin/tenants/site/add/"), name="North", slug="north")
    assert [response.status_code for response in added] == [302, 302]
    id = acme.post("webhooks", url="https://a.example/")["id"]
    form = Form(browser, f"/admin/inbox/webhook/{id}/delete/", "form:has([name=post])")
    assert {response.url for response in twice(form)} == {"/admin/inbox/webhook/"}


def test_joining_ends_in_the_inbox(acme, twice):
    answers = twice(Form(strict(), link_in(invite(acme.browser())), "form"), **JOINING)
    assert [(each.url, is_in(each.client)) for each in answers] == [("/inbox/", True)] * 2
    with acme.scope():
        assert Member.objects.count() == 2


def test_resetting_ends_in_the_inbox(acme, twice):
    form = Form(strict(), reset_link(acme.browser(), hire(acme, "bia")), "form")
    answers = twice(form, **NEW_PASSWORD)
    assert [(each.url, is_in(each.client)) for each in answers] == [("/inbox/", True)] * 2


def test_logging_in_ends_where_it_was_going(acme, twice):
    hire(acme, "bia")
    form = Form(strict(), "/login/?next=/profile/", "form")
    answers = twice(form, username="bia@example.com", password=PASSWORD)
    assert [(each.url, is_in(each.client)) for each in answers] == [("/profile/", True)] * 2


def test_an_organization_is_created_and_left_with_no_error(acme, twice):
    browser = strict(make_superuser(acme))
    form = Form(browser, "/admin/organizations/", "form.box:not(.rows)")
    answers = twice(form, name="Nova", slug="nova")
    assert {each.url for each in answers} == {"/admin/tenants/invitation/add/?first=1"}
    form = Form(browser, "/admin/organizations/", "form.rows")
    assert {each.url for each in twice(form, organization="acme")} == {"/admin/"}


def test_a_password_change_does_not_call_the_old_password_wrong(acme):
    form = Form(strict(acme.browser()), "/profile/", "#password form")
    answers = in_turn(form, lambda: {"current_password": acme.password, **NEW_PASSWORD})
    assert [each.url for each in answers] == ["/profile/"] * 2 and is_in(form.browser)


def test_the_same_values_from_a_fresh_page_make_a_second_key(acme):
    browser = acme.browser()
    sent = [Form(browser, "/admin/tenants/apikey/add/").send(name="Shop") for _ in range(2)]
    assert len(set(map(secret_in, sent))) == 2


def test_a_wrong_token_is_still_refused(acme, rival):
    hire(acme, "bia")
    login = {"username": "bia@example.com", "password": PASSWORD}
    assert strict().post("/login/", login).status_code == 403
    assert (
        strict().post(link_in(invite(acme.browser(), "e@example.com")), JOINING).status_code == 403
    )
    root = strict(make_superuser(acme))
    assert root.post("/profile/organization/", {"organization": "rival"}).status_code == 403
    new = {"name": "Nova", "slug": "nova", "language": "en"}
    assert root.post("/admin/organizations/", new).status_code == 403


def test_a_repeat_revives_no_session_that_has_ended(acme):
    form = Form(strict(), link_in(invite(acme.browser())), "form")
    joined = form.send(strict(form.browser), **JOINING).client
    assert Form(joined, "/profile/", "form[action='/logout/']").send().url == "/login/"
    assert not is_in(form.send(**JOINING).client)
