from inbox.admin import presets  # noqa: F401
from inbox.outbox import admin as outbox  # noqa: F401
from inbox.privacy import admin as privacy  # noqa: F401
