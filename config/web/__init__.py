"""What stands around Django in the web process: request limits, proxies and health."""
