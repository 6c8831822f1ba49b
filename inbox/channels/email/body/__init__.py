"""What a mail says: its new words as text, and its HTML made safe to show."""

from inbox.channels.email.body.reading import Body, read_body, text_of
from inbox.channels.email.body.sanitizing import safe_html

__all__ = ["Body", "read_body", "safe_html", "text_of"]
