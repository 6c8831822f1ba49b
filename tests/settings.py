"""The real settings, on a throwaway home and with no outside service."""

import tempfile

from tests.environment import isolate

isolate(BALCAO_HOME=tempfile.mkdtemp(prefix="balcao-test-"))

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
