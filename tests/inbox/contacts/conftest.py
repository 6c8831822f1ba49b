from tests.inbox.email.conftest import shop, smtp
from tests.inbox.gateway.conftest import gateway, hook
from tests.inbox.whatsapp.conftest import meta, number

__all__ = ["gateway", "hook", "meta", "number", "shop", "smtp"]
