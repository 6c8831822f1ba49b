from inbox.channels import admin as accounts  # noqa: F401
from inbox.outbox import admin_deliveries, admin_webhooks  # noqa: F401
