"""A customer who sends files, and the reply worker's part in reading them."""

from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from agents.attachments.reading import read_next
from agents.attachments.speech.decoding import decode

CLIPS = Path(__file__).with_name("clips")
# "Hello, can I return a product that I bought last week?"
RETURNS_CLIP = CLIPS / "returns-en.ogg"
# "Bom dia, qual é o prazo de entrega para o interior?"
DELIVERY_CLIP = CLIPS / "delivery-pt.ogg"


def samples_of(clip):
    return decode(clip, 60)


def send(shop, content, contact="ana", name="file", **fields):
    """Returns the conversation's id."""
    content = content.read_bytes() if isinstance(content, Path) else content
    form = {"contact.external_id": contact, "files": SimpleUploadedFile(name, content), **fields}
    headers = {"Authorization": f"Bearer {shop.key}"}
    return Client().post("/api/v1/messages", form, headers=headers).json()["conversation_id"]


def read_files():
    while read_next(speech=True) | read_next(speech=False):
        pass


def send_and_wait(shop, content, contact="ana", **fields):
    id = send(shop, content, contact, **fields)
    read_files()
    shop.run_agent(id)
    return id


def last_file(shop, id):
    return [file for message in shop.messages(id) for file in message["attachments"]][-1]
