"""Keeps tests and benchmarks away from the installation and the services of whoever runs them."""

import os

SERVICES = ("DATABASE_", "REDIS_", "GEMINI_", "GOOGLE_", "OPENAI_", "AWS_", "EMAIL_")
SETTINGS = ("BALCAO_", "RAG_", "USE_EMBEDDING_")
DOWNLOADS = ("BALCAO_CACHE", "BALCAO_CONDA_CHANNEL")
SMALLEST_WHISPER = "openai/whisper-tiny"


def isolated():
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in DOWNLOADS or not name.startswith(SERVICES + SETTINGS)
    }
    # The default is Meta's own server. This address has no host, so nothing can be sent to it
    # until a stand-in is named.
    return kept | {"WHATSAPP_API_BASE_URL": "nowhere:", "BALCAO_SPEECH_MODEL": SMALLEST_WHISPER}


def isolate(**variables):
    environment = isolated() | variables
    os.environ.clear()
    os.environ.update(environment)
