"""BALCAO_URL, through the settings as a new process reads them."""

import os
import runpy
import subprocess
import sys

import pytest
from django.test import Client

import config.settings

URL = "https://Help.example.com:443/"
FROM_PROXY = {"Host": "help.example.com", "X-Forwarded-Proto": "https"}


def settings_with(monkeypatch, url):
    monkeypatch.setenv("BALCAO_URL", url)
    monkeypatch.setattr("config.logs.configure", lambda level: {})
    return runpy.run_path(config.settings.__file__)


@pytest.fixture
def behind_tls(monkeypatch, settings):
    for name, value in settings_with(monkeypatch, URL).items():
        if name.startswith(("SECURE_", "CSRF_", "SESSION_", "ALLOWED_HOSTS")):
            setattr(settings, name, value)


def test_the_deployment_check_is_clean():
    command = [sys.executable, "-m", "config", "check", "--deploy", "--fail-level", "DEBUG"]
    environment = {**os.environ, "BALCAO_URL": URL, "DJANGO_SETTINGS_MODULE": "config.settings"}
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "no issues (1 silenced)" in checked.stdout, checked.stderr


def test_logging_in_through_the_proxy_gives_cookies_for_https_only(acme, behind_tls):
    browser = Client(enforce_csrf_checks=True, headers=FROM_PROXY)
    token = browser.get("/login/").cookies["csrftoken"].value
    form = {"username": acme.admin.email, "password": acme.password, "csrfmiddlewaretoken": token}
    assert browser.post("/login/", form, headers={"Origin": "https://x.example"}).status_code == 403
    entered = browser.post("/login/", form, headers={"Origin": "https://help.example.com"})
    assert entered.url == "/inbox/" and "Strict-Transport-Security" in entered
    assert entered.cookies["sessionid"]["secure"] and entered.cookies["csrftoken"]["secure"]


def test_plain_http_is_sent_to_the_public_address_except_for_probes(database, behind_tls):
    inside = Client(headers={"Host": "127.0.0.1:8000"})
    assert inside.get("/login/").url == "https://help.example.com/login/"
    assert inside.get("/healthz").json()["database"]


@pytest.mark.parametrize("url", ["help.example.com", "https://a.example/help", "https://a:b@c"])
def test_a_malformed_address_is_refused_in_one_line(monkeypatch, url):
    with pytest.raises(SystemExit, match="BALCAO_URL as https://HOST"):
        settings_with(monkeypatch, url)
