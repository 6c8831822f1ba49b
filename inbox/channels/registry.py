from inbox.channels.adapter import Adapter
from inbox.channels.whatsapp.adapter import WhatsApp
from inbox.models import Channel

ADAPTERS: dict[str, Adapter] = {Channel.WHATSAPP: WhatsApp()}
