"""From a mail's bytes to a customer's message."""
