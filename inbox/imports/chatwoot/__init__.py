"""A Chatwoot account, read through its REST API."""
