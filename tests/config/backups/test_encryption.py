import io
import os
import tracemalloc

import pyrage
import pytest
from django.core.management import CommandError

from config.ops.backups import database as owner
from config.ops.backups import encryption
from config.ops.backups.archive import DUMP, Writer
from tests.config.backups.helpers import said, stored, unpacked
from tests.inbox.test_attachments import PNG, file, send_files

CHUNK = 64 * 1024 + 16


def test_it_is_an_age_file_and_no_damaged_one_changes_anything(
    acme, archive, passphrase, settings, move_out, tmp_path
):
    (attachment,) = send_files(acme, file("foto.png")).json()["attachments"]
    send_files(acme, file("large.bin", os.urandom(3 * CHUNK)))
    assert "(encrypted)" in said("backup", archive)
    assert list(tmp_path.iterdir()) == [archive]
    whole, bad = archive.read_bytes(), tmp_path / "bad"
    # The library's own code for passphrases, which shares nothing with our header's.
    plain = pyrage.passphrase.decrypt(whole, passphrase)
    bad.write_bytes(plain)
    assert PNG in unpacked(bad).values()

    move_out()
    mac = whole.index(b"\n--- ") + 5
    payload = mac + 44 + 16
    for_a_key = pyrage.encrypt(plain, [pyrage.x25519.Identity.generate().to_public()])
    for content, given, reason in [
        (whole, "", "is encrypted. Set BALCAO_BACKUP_PASSPHRASE"),
        (whole, passphrase + " ", "does not open with this BALCAO_BACKUP_PASSPHRASE"),
        (whole[:60], passphrase, "cut short"),
        (whole[: payload - 8], passphrase, "cut short"),
        (whole[: payload + CHUNK], passphrase, "cut short"),
        (whole[:-1], passphrase, "cut short"),
        (whole + b"\0", passphrase, "damaged"),
        (whole[:-CHUNK] + bytes(8) + whole[8 - CHUNK :], passphrase, "damaged"),
        (whole[:mac] + b"A" * 8 + whole[mac + 8 :], passphrase, "damaged header"),
        (whole.replace(b" 8\n", b" 60\n", 1), passphrase, "damaged"),
        (for_a_key, passphrase, "encrypted to a key"),
    ]:
        bad.write_bytes(content)
        settings.BACKUP_PASSPHRASE = given
        with pytest.raises(CommandError, match=f"nothing was restored: .*{reason}"):
            said("restore", bad)
        assert not owner.tables() and not stored(tmp_path)

    said("restore", archive)
    assert acme.request("GET", f"attachments/{attachment['id']}").getvalue() == PNG


def test_the_dump_never_lies_on_the_disk_in_the_clear(acme, archive, passphrase, monkeypatch):
    acme.say("zqsegredo")
    add, scratches, seen = Writer.add, [], []
    begin = encryption.Scratch.__init__

    def begin_and_tell(self, folder):
        begin(self, folder)
        scratches.append(self._file)

    def look_and_add(self, name, content, size=None):
        if name == DUMP:
            seen.append(os.pread(scratches[0].fileno(), 10 * size, 0))
            assert len(seen[0]) > size
        return add(self, name, content, size)

    monkeypatch.setattr(encryption.Scratch, "__init__", begin_and_tell)
    monkeypatch.setattr(Writer, "add", look_and_add)
    said("backup", archive)
    assert b"zqsegredo" not in seen[0]


def test_it_streams_both_ways(archive, passphrase):
    part, parts = os.urandom(64 * 1024), 320
    tracemalloc.start()
    with archive.open("wb") as file, encryption.encrypting(file, passphrase) as plain:
        for _ in range(parts):
            plain.write(part)
    with archive.open("rb") as file, encryption.decrypting(file, passphrase) as plain:
        assert sum(each == part for each in iter(lambda: plain.read(len(part)), b"")) == parts
    _now, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < parts * len(part) / 10


def test_a_failed_write_is_reported_as_itself(passphrase):
    class Unwritable(io.BytesIO):
        def write(self, data):
            raise PermissionError

    with pytest.raises(PermissionError), encryption.encrypting(Unwritable(), passphrase) as plain:
        plain.write(bytes(1_000_000))
