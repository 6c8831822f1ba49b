"""Dovecot and aiosmtpd as processes on loopback, which can be killed and started again."""

import contextlib
import email
import email.policy
import grp
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from email.message import Message
from pathlib import Path
from typing import Any, Self

import psutil
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError

from tests.api import eventually
from tests.stack import free_port, is_listening
from tests.standins.imap import PASSWORD, USERNAME

# For Dovecot 2.3. It keeps no mail as root, so root's is nobody's.
DOVECOT = """
protocols = imap
listen = 127.0.0.1
ssl = no
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/dovecot.log
mail_location = maildir:{folder}/mail
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {login_user}
first_valid_uid = 1
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail
}}
namespace inbox {{
  inbox = yes
  mailbox Sent {{
    auto = create
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
"""


class Server:
    def __init__(self) -> None:
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="balcao-mail-"))

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()
        shutil.rmtree(self.folder)

    def command(self) -> list[str]:
        raise NotImplementedError

    def start(self) -> None:
        self.process = subprocess.Popen(self.command())
        eventually(lambda: is_listening(self.port))

    def kill(self) -> None:
        children = psutil.Process(self.process.pid).children(recursive=True)
        for process in [self.process, *children]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        eventually(lambda: not is_listening(self.port))


class Smtp(Server):
    def command(self) -> list[str]:
        options = f"-n -l 127.0.0.1:{self.port} -c aiosmtpd.handlers.Mailbox".split()
        return [sys.executable, "-m", "aiosmtpd", *options, str(self.folder / "mail")]

    @property
    def mails(self) -> list[Message]:
        files = sorted((self.folder / "mail/new").iterdir(), key=lambda file: file.stat().st_mtime)
        return [
            email.message_from_bytes(f.read_bytes(), policy=email.policy.default) for f in files
        ]


class Dovecot(Server):
    def __init__(self) -> None:
        super().__init__()
        user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        self.folder.chmod(0o755)
        (self.folder / "mail").mkdir()
        os.chown(self.folder / "mail", user.pw_uid, user.pw_gid)
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        names["login_user"] = user.pw_name if os.getuid() else "dovenull"
        text = DOVECOT.format(folder=self.folder, port=self.port, password=PASSWORD, **names)
        (self.folder / "dovecot.conf").write_text(text)

    def command(self) -> list[str]:
        (self.folder / "run/master.pid").unlink(missing_ok=True)
        program = shutil.which("dovecot") or "/usr/sbin/dovecot"
        return [program, "-F", "-c", str(self.folder / "dovecot.conf")]

    def forget_uids(self) -> None:
        """While it is down. It then numbers the inbox anew, under another UIDVALIDITY."""
        for file in (self.folder / "mail").glob("dovecot*"):
            if file.name.startswith(("dovecot.index", "dovecot-uidlist", "dovecot.list")):
                file.unlink()

    def do(self, work: Callable[[IMAPClient], Any]) -> Any:
        """Tries again while the server is down, so a mail may be appended twice."""

        def attempt() -> list[Any]:
            with (
                contextlib.suppress(OSError, IMAPClientError),
                IMAPClient("127.0.0.1", self.port, ssl=False, timeout=20) as client,
            ):
                client.login(USERNAME, PASSWORD)
                return [work(client)]
            return []

        return eventually(attempt, 120)[0]

    def deliver(self, mail: bytes) -> None:
        self.do(lambda client: client.append("INBOX", mail))
