"""The real settings, on a throwaway home and with no outside service."""

import os
import tempfile

OUTSIDE = ("DATABASE_", "REDIS_", "GEMINI_", "GOOGLE_", "OPENAI_", "RAG_", "USE_EMBEDDING_")
for name in [name for name in os.environ if name.startswith(OUTSIDE)]:
    del os.environ[name]
os.environ["BALCAO_HOME"] = tempfile.mkdtemp(prefix="balcao-test-")
# The default is Meta's own server. This address has no host, so nothing can be sent to it, by this
# process or by a stack that it starts, until a test names its stand-in.
os.environ["WHATSAPP_API_BASE_URL"] = "nowhere:"
os.environ.pop("BALCAO_ALLOW_PRIVATE_URLS", None)

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
