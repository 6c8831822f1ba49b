import ssl

import pytest
import trustme

from config.mail_server import read_sender, read_server
from config.ops.doctor.mail_server import mail as examine_mail
from tenants.lib import mail
from tests.environment import isolated
from tests.stack import Stack, free_port
from tests.standins.smtp import SmtpServer

LETTER = mail.Letter("ana@example.com", "Olá", ["Tudo bem?"])


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://mail.example", {"EMAIL_HOST": "mail.example", "EMAIL_PORT": 25}),
        ("smtp+tls://mail.example/", {"EMAIL_PORT": 587, "EMAIL_USE_TLS": True}),
        ("smtp+ssl://[::1]:2465", {"EMAIL_HOST": "::1", "EMAIL_PORT": 2465, "EMAIL_USE_SSL": True}),
        ("smtp://a%40b:c%2Fd@h", {"EMAIL_HOST_USER": "a@b", "EMAIL_HOST_PASSWORD": "c/d"}),
    ],
)
def test_the_url_is_read(url, expected):
    assert read_server(url).items() >= expected.items()


@pytest.mark.parametrize(
    "url",
    [
        *("mail.example:25", "smtp://", "consolemail://", "smtp://h:port", "smtp://h:99999"),
        *("smtp://u:hunter2/x@h", "smtp://u:hunter2é@h", "smtp://hunter2@h", "smtp://h?tls=1"),
        *("smtp://a..b", "smtp://[::1"),
    ],
)
def test_a_malformed_url_is_named_and_not_quoted(url):
    with pytest.raises(SystemExit, match="EMAIL_URL") as stop:
        read_server(url)
    assert "hunter2" not in str(stop.value)


@pytest.mark.parametrize("sender", ["", "Shop", "a@b.example, c@d.example", "A\nB <a@b.example>"])
def test_the_sender_must_be_one_address(sender):
    with pytest.raises(SystemExit, match="BALCAO_MAIL_FROM"):
        read_sender(sender)


def test_a_senders_name_may_have_accents(own_mail, settings):
    settings.DEFAULT_FROM_EMAIL = read_sender("Balcão <no-reply@shop.example>")
    mail.send(LETTER)
    assert own_mail.mails[0]["From"] == "Balcão <no-reply@shop.example>"


@pytest.mark.launcher
def test_a_malformed_url_stops_a_command_with_one_line():
    with Stack() as stack:
        (line,) = stack.run("doctor", EMAIL_URL="smtp:/nothing").stderr.splitlines()
    assert "EMAIL_URL is malformed" in line


def test_a_developers_own_server_is_kept_from_the_tests(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp://mail.example")
    monkeypatch.setenv("BALCAO_MAIL_FROM", "me@mail.example")
    assert not {"EMAIL_URL", "BALCAO_MAIL_FROM"} & set(isolated())


def problems():
    return " ".join(finding.text for finding in examine_mail() if finding.level == "problem")


@pytest.mark.parametrize(("security", "scheme"), [("starttls", "smtp+tls"), ("tls", "smtp+ssl")])
def test_the_certificate_and_the_login_are_checked(
    settings, monkeypatch, tmp_path, security, scheme
):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with SmtpServer("right", security=security, tls=context) as server:
        url = f"{scheme}://support%40shop.example:wrong@127.0.0.1:{server.port}"
        for name, value in read_server(url).items():
            setattr(settings, name, value)
        assert "not trusted" in problems() and mail.send(LETTER) == "not_yet"

        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert "refused the login" in problems() and mail.send(LETTER) == "not_yet"

        settings.EMAIL_HOST_PASSWORD = "right"
        assert not problems() and not server.mails
        assert mail.send(LETTER) == "sent" and server.mails[0]["Subject"] == "Olá"


def test_a_server_without_starttls_gets_nothing_in_the_clear(own_mail, settings):
    settings.EMAIL_USE_TLS = True
    assert mail.send(LETTER) == "not_yet" and not own_mail.mails and "STARTTLS" in problems()


def test_the_doctor_says_what_is_missing(own_mail, settings):
    assert [finding.level for finding in examine_mail()] == ["warning", "ok"]
    settings.EMAIL_PORT = free_port()
    assert "Cannot use 127.0.0.1" in problems()
    settings.EMAIL_HOST = ""
    assert [finding.level for finding in examine_mail()] == ["ok"]
