"""The real settings, on a throwaway home and with no external service."""

import tempfile

from tests.environment import isolate

isolate(BALCAO_HOME=tempfile.mkdtemp(prefix="balcao-test-"))

from tests.stack_settings import *  # noqa: E402, F403

# Otherwise each new test client would first list every static file.
WHITENOISE_AUTOREFRESH = True
