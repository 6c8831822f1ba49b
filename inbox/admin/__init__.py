from inbox.admin import presets  # noqa: F401
from inbox.channels import admin as channels  # noqa: F401
from inbox.privacy import admin as privacy  # noqa: F401
from inbox.routing import admin as routing  # noqa: F401
from inbox.webhooks import admin as webhooks  # noqa: F401
from inbox.webhooks import admin_deliveries  # noqa: F401
