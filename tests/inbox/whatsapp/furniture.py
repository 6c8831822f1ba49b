"""Rows for the walk over every route."""

from inbox.models import Dispatch
from tests.standins.whatsapp import NUMBER_ID


def furnish_channels(tenant, conversation_id, mark):
    secrets = dict.fromkeys(["access_token", "app_secret", "verify_token"], "made-up")
    channel = tenant.post("channels", kind="whatsapp", phone_number_id=NUMBER_ID + mark, **secrets)
    webhook = tenant.post("webhooks", url=f"http://127.0.0.1/{mark}", sites=["default"])
    message = tenant.post(f"conversations/{conversation_id}/messages", text=mark)
    with tenant.scope():
        made = {"channelaccount": channel, "webhook": webhook, "message": message}
        return {name: row["id"] for name, row in made.items()} | {
            "dispatch": Dispatch.objects.get().pk
        }
