"""From a reply to a mail's bytes."""
