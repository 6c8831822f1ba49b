"""It connects and logs in, and sends nothing."""

import contextlib
import smtplib
import ssl

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend

from config.ops.doctor.findings import Findings, first_line, ok, problem, warning
from tenants.lib.mail import connect, is_on

THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def mail() -> Findings:
    if not is_on():
        yield ok("mail", "Off, since EMAIL_URL is not set")
        return
    if not settings.PUBLIC_URL:
        yield warning("mail", "Links in mails lead to this machine only. Set BALCAO_URL.")
    is_encrypted = settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL
    if not is_encrypted and settings.EMAIL_HOST not in THIS_MACHINE:
        how = "Use smtp+tls:// or smtp+ssl:// in EMAIL_URL."
        yield warning("mail", f"Reset links and any password travel unencrypted. {how}")
    yield from _try_server()


def _try_server() -> Findings:
    place, server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}", EmailBackend()
    try:
        connect(server)
    except smtplib.SMTPAuthenticationError:
        yield problem("mail", f"{place} refused the login. Check its password in EMAIL_URL.")
    except ssl.SSLCertVerificationError as error:
        how = "Check the host in EMAIL_URL, or name your own authority in SSL_CERT_FILE."
        cause = error.verify_message.rstrip(".")
        yield problem("mail", f"The certificate of {place} is not trusted ({cause}). {how}")
    except OSError as error:
        how = "Check the scheme, host and port in EMAIL_URL."
        yield problem("mail", f"Cannot use {place} ({first_line(error)}). {how}")
    else:
        yield ok("mail", f"Connected to {place}")
    finally:
        with contextlib.suppress(OSError):
            server.close()
