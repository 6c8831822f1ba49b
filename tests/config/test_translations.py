import re
import shutil
import subprocess
import sys

from babel.messages.pofile import read_po
from django.conf import settings

CATALOG = "locale/pt_BR/LC_MESSAGES/django.po"
SOURCES = ["agents", "audit", "config", "inbox", "retrieval", "tenants", "templates", "locale"]


def test_every_string_has_its_portuguese(tmp_path, require_program):
    require_program("xgettext")
    for folder in SOURCES:
        shutil.copytree(settings.ASSETS_DIR / folder, tmp_path / folder)
    command = [sys.executable, "-m", "config", "makemessages", "-l", "pt_BR"]
    subprocess.run([*command, "--settings=config.settings"], cwd=tmp_path, check=True)
    with (tmp_path / CATALOG).open("rb") as file:
        catalog = read_po(file)
    messages = [message for message in catalog if message.id]
    assert len(messages) > 200
    assert [m.id for m in messages if m.fuzzy or not m.string or "" in list(m.string)] == []
    assert list(catalog.check()) == []


def test_the_portuguese_keeps_one_word_for_each_thing():
    with (settings.ASSETS_DIR / CATALOG).open("rb") as file:
        texts = [str(message.string) for message in read_po(file) if message.id]
    avoided = re.compile(r"\b(agentes?|operador(es)?|entregas|nota privada|segundo fator)\b", re.I)
    assert list(filter(avoided.search, texts)) == []
