"""Evolution API's own Chatwoot service, and WAHA's calls through the same SDK, against Balcão."""
