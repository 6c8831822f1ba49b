"""A real IMAP server (pymap) on loopback, in this process."""

import asyncio
import base64
import contextlib
import re
import threading
from argparse import Namespace

from imapclient import IMAPClient
from proxyprotocol.sock import SocketInfoLocal
from pymap.backend.dict import DictBackend
from pymap.imap import IMAPServer
from pysasl.hashing import Cleartext

from tests.stack import free_port

USERNAME, PASSWORD = "support@shop.example", "mailbox-password"


class ImapServer:
    """pymap has no XOAUTH2, so a login with `token` is turned into one with the password.

    `commands` has each line that it was sent. While `refusal` is set, logins get that answer.
    At a command that matches `failing` it hangs up, as Dovecot does on a mail that it cannot read.
    """

    def __init__(self, *, security="none", tls=None):
        self.port, self.security, self._tls = free_port(), security, tls
        self.token = self.refusal = self.failing = None
        self.commands = []

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._make())
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def start(self):
        tls = self._tls if self.security == "tls" else None
        self._server = self._run(asyncio.start_server(self._serve, "127.0.0.1", self.port, ssl=tls))

    def stop(self):
        self._run(self._close())

    def client(self):
        """A person's mail program."""
        client = IMAPClient("127.0.0.1", self.port, ssl=False)
        client.login(USERNAME, PASSWORD)
        return client

    def deliver(self, *mails, **options):
        with self.client() as client:
            for mail in mails:
                client.append("INBOX", bytes(mail), **options)

    def contents(self, folder="INBOX"):
        """Each mail's bytes and flags."""
        with self.client() as client:
            client.select_folder(folder, readonly=True)
            fetched = client.fetch(client.search("ALL"), ["BODY.PEEK[]", "FLAGS"])
        return [(each[b"BODY[]"], set(each[b"FLAGS"]) - {b"\\Recent"}) for each in fetched.values()]

    def renumber(self, *first):
        """As a restore does: a new UIDVALIDITY, another order, and today's dates."""
        mails = [raw for raw, _flags in self.contents()]
        with self.client() as client:
            client.rename_folder("INBOX", f"Before{len(self.commands)}")
        self.deliver(*first, *reversed(mails))

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _make(self):
        arguments = Namespace(
            **dict.fromkeys(["host", "port", "debug", "cert", "key", "passlib_cfg", "demo_data"]),
            proxy_protocol=None,
            tls=self.security == "starttls",
            demo_user=USERNAME,
            demo_password=PASSWORD,
        )
        backend, config = await DictBackend.init(
            arguments, hash_context=Cleartext(), ssl_context=self._tls, reject_dnsbl=False
        )
        self._imap = IMAPServer(backend.login, config)

    async def _close(self):
        self._server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _serve(self, reader, writer):
        read = reader.readline

        async def readline():
            line = await read()
            self.commands.append(line)
            tag = line.partition(b" ")[0]
            refusal = self.refusal if re.match(rb"\w+ (LOGIN|AUTHENTICATE)", line) else None
            if b" AUTHENTICATE XOAUTH2" in line and not refusal:
                writer.write(b"+ \r\n")
                proof = base64.b64decode(await read()).decode()
                if proof == f"user={USERNAME}\1auth=Bearer {self.token}\1\1":
                    return tag + f" LOGIN {USERNAME} {PASSWORD}\r\n".encode()
                refusal = "Invalid token"
            if self.failing and re.search(self.failing, line):
                return b""
            if refusal:
                writer.write(tag + f" NO {refusal}\r\n".encode())
                return await readline()
            return line

        reader.readline = readline
        with contextlib.suppress(ConnectionError, asyncio.CancelledError):
            await self._imap(reader, writer, SocketInfoLocal(writer))
