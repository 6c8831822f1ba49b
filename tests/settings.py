"""The real settings, on a throwaway home and with no outside service."""

import os
import tempfile

OUTSIDE = ("DATABASE_", "REDIS_", "GEMINI_", "GOOGLE_", "OPENAI_", "RAG_", "USE_EMBEDDING_")
for name in [name for name in os.environ if name.startswith(OUTSIDE)]:
    del os.environ[name]
os.environ["BALCAO_HOME"] = tempfile.mkdtemp(prefix="balcao-test-")

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
