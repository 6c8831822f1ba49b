"""A support mailbox as a channel."""
